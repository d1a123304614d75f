"""Writing values as C. A user's text reaches C only through `c_identifier` and `c_string`."""

import re
from collections.abc import Sequence


def c_identifier(text: str) -> str:
    """May begin with a digit, so it needs a prefix."""
    return re.sub(r"[^a-z0-9]+", "_", text.lower()).strip("_")[:32].strip("_") or "unnamed"


def c_string(text: str) -> str:
    """Octal escapes never run into the next character, and leave no trigraph or end of comment."""
    plain = re.compile(rb"[\w .,:+()-]")
    return '"' + "".join(chr(byte) if plain.match(bytes([byte])) else f"\\{byte:03o}" for byte in text.encode()) + '"'


def c_array(name: str, values: bytes | Sequence[int]) -> str:
    """Of bytes, or else of 32-bit words."""
    c_type, digits, per_line = ("uint8_t", 2, 16) if isinstance(values, bytes) else ("uint32_t", 8, 8)
    items = [f"0x{value:0{digits}x}," for value in values or (0,)]
    lines = ("    " + " ".join(items[start : start + per_line]) for start in range(0, len(items), per_line))
    return "\n".join((f"static const {c_type} {name}[] = {{", *lines, "};"))
