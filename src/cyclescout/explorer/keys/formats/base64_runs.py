"""Base64 without armour: alone, or as a value in a configuration, a source file or an SSH key's line."""

import re
from base64 import b64decode
from collections.abc import Iterator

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
