"""From what a user names, sends or stored to its platform."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from cyclescout.explorer.platforms.benched import BenchedBoard
from cyclescout.explorer.platforms.boards.schema import Board, is_board, load_target_or_board
from cyclescout.explorer.platforms.host import HOST, Host, ThisComputer
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.explorer.platforms.simulated import SimulatedCore
from cyclescout.native.targets import Target

AnyTarget = Target | Board | Host

_PLATFORMS: dict[type, Callable[[Any], Platform]] = {Target: SimulatedCore, Board: BenchedBoard, Host: ThisComputer}


def load_any_target(name_or_path: str | Path) -> AnyTarget:
    return HOST if name_or_path == HOST.name else load_target_or_board(name_or_path)


def platform_of(target: AnyTarget | str | Path) -> Platform:
    loaded = load_any_target(target) if isinstance(target, str | Path) else target
    return _PLATFORMS[type(loaded)](loaded)


def cores_among(targets: Iterable[AnyTarget]) -> list[Target]:
    return [core for target in targets if (core := platform_of(target).core)]


def recorded_kind(table: Mapping[str, Any]) -> type[Platform]:
    """Of a result's target, which today's checks need not accept. A user's file may be called `host` too."""
    if "clock_hz" not in table:
        return ThisComputer
    return BenchedBoard if is_board(table) else SimulatedCore
