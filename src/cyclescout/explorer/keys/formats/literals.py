"""From text to bytes: base64, and hexadecimal, into which arrays and escaped strings are first rewritten."""

import re
from base64 import b64decode
from collections.abc import Iterator

_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_STRINGS = re.compile(rf"""b?(?=(["'])(?:(?!\1).){{,16}}?\\[x0-7]){_STRING}(?:[\s\\+b]*+{_STRING})*+""")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|([0-7]{1,3})|(.))")
_CONTROLS = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ASIDE = r"/\*(?s:.){,400}?\*/|//[^\n]{,400}+\n|\((?:byte|u?int8_t)\)|\\[nrt]?"
_GAP = rf"(?:[\s,]++|{_ASIDE})"
_HEX = r"0[xX][0-9a-fA-F]{1,16}+(?:u8|u32|[uUlL]*+)\b"
_ELEMENT = rf"(?:{_HEX}|-?\d{{1,3}}(?:[uU]8?)?\b)"
_ARRAY = re.compile(
    rf"(?:\{{|[\[(](?!\s*+\w++\s*+[\])])){_GAP}{{,20}}+{_ELEMENT}(?:{_GAP}++{_ELEMENT})*+{_GAP}*+[\]}})]"
    rf"|\b{_HEX}(?:{_GAP}{{1,20}}+{_HEX})++|(?<![\w-]){_ELEMENT}(?:,\s*+{_ELEMENT}){{40,}}+"
)
PAIRS = r"(?:[0-9a-fA-F]{2})++(?![^\W_])"
_PAIR_RUN = re.compile(rf"""\b(?:0[xX])?({PAIRS}(?:[\s:,"'+_-]++{PAIRS})*+)""")
# What may stand between a constant's name and its value, and a value that was an array.
DECLARATION = r"""(?:_?\d{1,4}|_?(?:bytes|data|buf|hex|be|le))?["']?(?: \(\d+ bits?\)|:? ?&?\[[^=\n]{,80}+(?==))?"""
OPENING = r"""(?:[ \t]*+[:=]|\s)(?:[\s{(\[\]<&"']|new \w+|int|bytes(?:\.fromhex)?){,200}+"""
ELEMENTS = r"0x[0-9a-f]++(?:_[0-9a-f]++)++|[0-9a-f]{2}(?:[:\s]++[0-9a-f]{2}\b)++"
_SHORTEST_DIGITS = 64
_WORD = re.compile(r"""(?![bLu]["']|\+\s|//\s)([A-Za-z0-9+/_-]++)(=*+)""")
_SHORTEST_FULL_LINE = 32


def decode_base64(text: str) -> bytes:
    """Decode either alphabet, skipping any other character and needing no padding."""
    digits = re.sub(r"[^A-Za-z0-9+/]", "", text.replace("-", "+").replace("_", "/"))
    return b64decode(digits + "==") if len(digits) % 4 != 1 else b""


def base64_runs(text: str) -> Iterator[list[bytes]]:
    """Yield each run's possible readings: a short word after its full lines may be its end, or the next word."""
    lines: list[str] = []
    for word, padding in [*_WORD.findall(text), ("", "")]:
        full = len(word) >= _SHORTEST_FULL_LINE
        if full and not padding:
            lines.append(word)
        elif full or lines:
            yield [decode_base64("".join([*lines, word])), decode_base64("".join(lines))]
            lines = []


def in_hexadecimal(text: str) -> str:
    """Each array or string becomes one number where it stands, with its elements set apart: 0x30_82_01."""
    return _ARRAY.sub(_array, _STRINGS.sub(_strings, text))


def hex_runs(text: str) -> Iterator[list[bytes]]:
    for run in _PAIR_RUN.findall(text):
        if len(run) >= _SHORTEST_DIGITS:
            yield [bytes.fromhex(re.sub(r"[^0-9a-fA-F]", "", run))]


def _strings(run: re.Match[str]) -> str:
    content = "".join(_ESCAPE.sub(_unescape, literal[1:-1]) for literal in re.findall(_STRING, run[0]))
    return f" 0x{content.encode('latin-1', errors='replace').hex('_')} "


def _unescape(escape: re.Match[str]) -> str:
    return _CONTROLS.get(escape[3], escape[3]) or chr(int(escape[1], 16) if escape[1] else int(escape[2], 8))


def _array(array: re.Match[str]) -> str:
    elements = re.findall(r"(0x[0-9a-f]+|-?\d+)\w*", re.sub(_ASIDE, " ", array[0]).lower())
    values = [int(element, 16 if "x" in element else 10) for element in elements]
    size = next(size for size in (1, 2, 4, 8) if max(values) < 256**size)
    return " 0x" + "_".join((value % 256**size).to_bytes(size).hex() for value in values) + " "
