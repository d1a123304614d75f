"""Bytes written out one by one: hexadecimal, dumps, arrays and escaped strings."""

import re
from collections.abc import Iterator

_COMMENT = re.compile(r"/\*.{0,400}?\*/|//[^\n]*+|\(byte\)", re.DOTALL)
_ELEMENT = r"(?:0[xX][0-9a-fA-F]{1,2}|-?\d{1,3})(?:[uU]8?)?\b"
_ARRAY = re.compile(rf"(?<![\w-]){_ELEMENT}(?:[\s,]++{_ELEMENT}){{40,}}+")
_PAIRS = r"(?:[0-9a-fA-F]{2})++\b"
_HEX = re.compile(rf"""\b(?:0[xX])?({_PAIRS}(?:[\s:,"'+-]++{_PAIRS})*+)""")
_OFFSET = r"^[ \t]*+[0-9a-fA-F]{4,8}(?::| -| ) *+"
_DUMP_LINE = re.compile(rf"{_OFFSET}({_PAIRS}(?:[ -]{_PAIRS}|  {_PAIRS}(?=.{{,64}}\|))*+)", re.M)
_STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_STRINGS = re.compile(rf"""(?=["'](?:0\\x8|\\x30)){_STRING}(?:[\s\\+b]*+{_STRING})*+""")
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_SHORTEST_BYTES = 40


def escaped_strings(text: str) -> Iterator[list[bytes]]:
    """Read DER from C's or Python's string literals."""
    for run in _STRINGS.findall(text):
        content = "".join(literal[1:-1] for literal in re.findall(_STRING, run))
        yield [re.sub(r"\\x([0-9a-fA-F]{2})|\\(.)", _unescape, content).encode("latin-1", errors="replace")]


def arrays(text: str) -> Iterator[list[bytes]]:
    for run in _ARRAY.findall(_COMMENT.sub(" ", text)):
        elements = re.findall(r"0x([0-9a-f]+)|(-?\d+)", re.sub("u8?", "", run.lower()))
        yield [bytes((int(digits, 16) if digits else int(decimal)) % 256 for digits, decimal in elements)]


def dumps(text: str) -> Iterator[list[bytes]]:
    """Read the output of xxd, hexdump -C and od -t x1, without the offsets and the column of characters."""
    if lines := _DUMP_LINE.findall(text):
        yield [_from_hex("".join(lines))]


def hex_runs(text: str) -> Iterator[list[bytes]]:
    for run in _HEX.findall(text):
        if len(run) >= 2 * _SHORTEST_BYTES:
            yield [_from_hex(run)]


def _from_hex(text: str) -> bytes:
    return bytes.fromhex(re.sub(r"[^0-9a-fA-F]", "", text))


def _unescape(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else _ESCAPED.get(escape[2], escape[2])
