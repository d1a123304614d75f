"""What stands between a user's C and a space's programs. A space without an interface of its own gets the plain one."""

from collections.abc import Callable

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.keyed import KeyedInterface
from cyclescout.export.interfaces.plain import PlainInterface

_BY_SPACE: dict[str, Callable[[ChosenRow], Interface]] = {"modern": KeyedInterface}


def interface_for(chosen: ChosenRow) -> Interface:
    return _BY_SPACE.get(chosen.stage.space, PlainInterface)(chosen)
