"""The target `host`. Whichever computer does the work answers for it, so a queued job keeps none of its facts."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal, Self

from cyclescout.common.documents import Document, Prose
from cyclescout.explorer.boards import Board, load_target_or_board
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.targets import Target

FEWEST_LEADERS = 16
"""Measuring is quick, and adding up routines' cycles is rough on a core that overlaps them."""


class Host(Document):
    name: Literal["host"]
    description: Prose = "This computer, measured with its own counter. It alone runs vector code."

    @property
    def capabilities(self) -> frozenset[str]:
        return HostMeter().capabilities

    @property
    def clock_hz(self) -> int:
        return HostMeter().clock_hz

    @property
    def energy_pj_per_cycle(self) -> None:
        return None

    def described(self) -> Self:
        """With this computer's processor, for a result."""
        processor = HostMeter().processor
        return self.model_copy(update={"description": f"{processor.model} ({processor.machine})"})


HOST = Host(name="host")


def load_any_target(name_or_path: str | Path) -> Target | Board | Host:
    return HOST if name_or_path == HOST.name else load_target_or_board(name_or_path)


def is_host(table: Mapping[str, object]) -> bool:
    """From a result's target. A user's file may bear the same name."""
    return table["name"] == HOST.name and "clock_hz" not in table
