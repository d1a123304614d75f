"""A board grows by a bench at a time."""

from cyclescout.common.documents import validate
from cyclescout.explorer.platforms.boards.schema import Board, Readings

_COMPILER_SEPARATOR = "; "


def with_benches_of(new: Board, earlier: Board) -> Board:
    """Where both say something, `new` holds. `overwritten` tells beforehand what that costs."""
    readings = _by_subject(earlier) | _by_subject(new)
    stated = {name: value for name, value in new.model_dump().items() if value}
    table = earlier.model_dump() | stated | {"readings": [readings[subject] for subject in sorted(readings)]}
    if len(readings) > len(new.readings):
        compilers = (*earlier.compiler.split(_COMPILER_SEPARATOR), new.compiler)
        table["compiler"] = _COMPILER_SEPARATOR.join(dict.fromkeys(filter(None, compilers)))
    return validate(Board, table, "The board")


def overwritten(new: Board, earlier: Board) -> str | None:
    """What `with_benches_of` would lose of the earlier board, in words."""
    fresh = _by_subject(new)
    lost = [
        f"its readings of {readings.id.title}"
        for subject, readings in _by_subject(earlier).items()
        if fresh.get(subject, readings).cycles != readings.cycles
    ]
    if new.clock_hz != earlier.clock_hz:
        lost.append(f"its clock of {earlier.clock_hz:,} Hz")
    if earlier.energy_pj_per_cycle and new.energy_pj_per_cycle not in (None, earlier.energy_pj_per_cycle):
        lost.append(f"its energy figure of {earlier.energy_pj_per_cycle:g} pJ a cycle")
    if earlier.description and new.description not in ("", earlier.description):
        lost.append("its description")
    return " and ".join(lost) or None


def _by_subject(board: Board) -> dict[tuple[str, int, str], Readings]:
    """A bench that is run again after an upgrade has another id, and takes the place of the old one."""
    return {(held.id.space, held.id.key_bits, str(held.id.parameter_set)): held for held in board.readings}
