"""Reads a bench's log, from a serial console or by way of a spreadsheet.

Every reading names its bench, so it is recognised wherever it stands and whatever surrounds it.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, Self

from cyclescout.common.documents import decode_text
from cyclescout.common.errors import InputError

MAX_LOG_BYTES = 16 << 20
MAX_CALLS = 100_000
COUNTER_PERIOD = 1 << 32

_MAX_LINE_CHARACTERS = 1000
_SHORTEST_LINE_CHARACTERS = 12
"""That can say anything. Millions of shorter ones would take a long time to search."""
_BENCH = r"cs:([a-z][a-z0-9-]{0,39}):(0|[1-9][0-9]{0,4}|[a-z][a-z0-9-]{0,29}):([0-9a-f]{6}):([0-9a-f]{6})"
_COLUMNS: tuple[str, ...] = ("bench", "call", "routine", "cycles", "result")
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,32}[a-zA-Z]|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff]")
_CELL = r'\s*(?:"([^"]*)"\s*|([^{0}]*)){0}'
_WHOLE_NUMBER = re.compile(r"([-+]?(?:[0-9]{1,3}(?:[,.' \u2019][0-9]{3}){1,3}|[0-9]{1,10}))(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]{1,20})?e[-+]?[0-9]{1,2}")


class BenchId(NamedTuple):
    space: str
    parameter_set: int | str
    """Its size of key, which is 0 for a space's keyless set, or else its name."""
    library: str
    plan: str
    """With `library`, the start of a hash: of the C source, and of the calls."""

    def __str__(self) -> str:
        return f"cs:{self.space}:{self.parameter_set}:{self.library}:{self.plan}"

    @property
    def key_bits(self) -> int:
        return self.parameter_set if isinstance(self.parameter_set, int) else 0

    @property
    def title(self) -> str:
        if isinstance(self.parameter_set, str):
            return f"{self.space} for {self.parameter_set}"
        return f"{self.space} up to {self.key_bits} bits" if self.key_bits else self.space

    @classmethod
    def find(cls, text: str) -> Self | None:
        found = re.search(_BENCH, text)
        return found and cls(found[1], int(found[2]) if found[2].isdecimal() else found[2], found[3], found[4])


class Reading(NamedTuple):
    bench: BenchId
    call: int
    routine: str
    cycles: int
    is_right: bool


@dataclass
class Log:
    readings: list[Reading] = field(default_factory=list)
    damaged_lines: list[int] = field(default_factory=list)
    """Those that name a bench and are no reading."""
    compiler: str = ""


def read_log(content: bytes, source: str) -> Log:
    if len(content) > MAX_LOG_BYTES:
        raise InputError(f"{source} is larger than the limit of {MAX_LOG_BYTES:,} bytes.")
    log, columns = Log(), _COLUMNS
    for number, whole in enumerate(decode_text(content).split("\n"), 1):
        if len(whole) < _SHORTEST_LINE_CHARACTERS:
            continue
        line = _TERMINAL_CODES.sub("", unicodedata.normalize("NFKC", whole[-_MAX_LINE_CHARACTERS:]))
        lower = line.lower()
        if bench := BenchId.find(lower):
            if reading := _reading(bench, _cells(lower), columns):
                log.readings.append(reading)
            else:
                log.damaged_lines.append(number)
        elif "# compiler:" in line:
            log.compiler = " ".join(line.partition("# compiler:")[2].strip('",; \t').split())[:200]
        elif all(name in lower for name in _COLUMNS):
            named = tuple(cell.split()[-1] if "bench" in cell else cell for cell in _cells(lower))
            columns = named if set(named) >= set(_COLUMNS) else columns
    if not log.readings:
        damage = (
            f" Line {log.damaged_lines[0]} names a bench but lacks a column or a whole number."
            if log.damaged_lines
            else ""
        )
        raise InputError(
            f"{source} has no readings of a bench.{damage} They are lines with the columns {', '.join(_COLUMNS)}. "
            "If it is garbled, check the console's baud rate."
        )
    return log


def _cells(line: str) -> list[str]:
    separator = next((separator for separator in "\t;|," if line.count(separator) >= len(_COLUMNS) - 1), None)
    if separator is None:
        return line.split()
    cells = re.findall(_CELL.format(re.escape(separator)).replace(r"\s", " "), line + separator)
    return [(quoted or plain).strip().strip("'") for quoted, plain in cells]


def _reading(bench: BenchId, cells: list[str], columns: tuple[str, ...]) -> Reading | None:
    # Counted from the bench's cell, since a console may put a time stamp with separators of its own before it.
    own = [place for place, cell in enumerate(cells) if str(bench) in cell]
    shift = own[-1] - columns.index("bench") if own else len(cells)
    places = [columns.index(name) + shift for name in _COLUMNS[1:]]
    if min(places) < 0 or max(places) >= len(cells):
        return None
    call, routine, cycles, result = (cells[place] for place in places)
    number, count = _whole_number(call), _whole_number(cycles)
    if number is None or count is None or not 0 <= number < MAX_CALLS or not result.startswith(("ok", "wrong")):
        return None
    # A negative count is a wrapped counter, subtracted or printed with a sign.
    return Reading(bench, number, routine, count % COUNTER_PERIOD, result.startswith("ok"))


def _whole_number(text: str) -> int | None:
    # Scientific notation passes only with all its digits: 1.23e+06 is a spreadsheet's rounding.
    if _SCIENTIFIC.fullmatch(text) and int((exact := Decimal(text.replace(",", "."))).as_tuple().exponent) <= 0:
        text = f"{exact.normalize():f}" if exact == int(exact) else ""
    found = _WHOLE_NUMBER.fullmatch(text)
    number = int(re.sub(r"[^-0-9]", "", found[1])) if found else None
    return number if number is not None and abs(number) < COUNTER_PERIOD else None
