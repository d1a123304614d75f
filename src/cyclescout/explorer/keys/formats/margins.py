"""Taking off what a logger or a hex dump puts around each row of data: stamps, tags, offsets and characters."""

import re
from collections import Counter

from cyclescout.explorer.keys.formats.armour import MARKER
from cyclescout.explorer.keys.formats.literals import PAIRS

_BYTE = r"(?:0x)?[0-9a-fA-F]{2}"
_FULL_ROW = re.compile(
    rf"(?<![\w+/])[A-Za-z0-9+/]{{32}}"
    rf"|(?<!\w)(?<!\d[:.-])(?:{_BYTE}([,:\s] ?)(?:{_BYTE}\1){{6}}|(?:[0-9a-fA-F]{{4}} ){{7}})"
)
# Two spaces stand in the middle of a dump's row, but also before its column of characters.
_HEX_ROW = re.compile(rf'{PAIRS}(?:[ :-]{PAIRS}|  [0-9a-fA-F]{{2}}(?= |$))*+(?=[\s"|:]|$)')
_DATA_ROW = re.compile(rf"\s*+(?:[A-Za-z0-9+/]*+=*+|(?:{_BYTE}[,\s]*+)++)\s*+")
_MAX_MARGINS, _MAX_WIDTH, _LEAST_ROWS = 8, 300, 3


def without_margins(text: str) -> list[str]:
    """Return the text with bare rows, and again without the other lines, which may have come between the rows."""
    lines = text.split("\n")
    rows = filter(None, (_FULL_ROW.search(line[:_MAX_WIDTH]) for line in lines))
    shapes = Counter(_shape(row.string[: row.start()]) for row in rows).most_common(_MAX_MARGINS)
    if not (repeated := [shape for shape, count in shapes if count >= _LEAST_ROWS]):
        return []
    margin = re.compile("|".join(sorted(repeated, key=len, reverse=True)))
    every_line, data_lines = [], []
    for line in lines:
        if found := margin.match(line):
            rest = line[found.end() :]
            line = row[0] if (row := _HEX_ROW.match(rest)) else rest.partition('"')[0]
        every_line.append(line)
        if MARKER.search(line) or _FULL_ROW.search(line) or (found and (row or _DATA_ROW.fullmatch(line))):
            data_lines.append(line)
    return ["\n".join(every_line), "\n".join(data_lines)]


def _shape(margin: str) -> str:
    """Return a pattern for the same margin with other numbers in it."""
    parts = re.findall(r"([0-9a-fA-Fx]+)|(\S)", margin)
    return "".join(r"\s*+" + ("[0-9a-fA-Fx]++" if number else re.escape(other)) for number, other in parts) + r"\s*+"
