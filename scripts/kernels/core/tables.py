"""Constants as C."""

from collections.abc import Iterable
from textwrap import fill

_LINE_CHARACTERS = 120


def c_array(declaration: str, items: Iterable[object]) -> str:
    body = fill(
        " ".join(f"{item}," for item in items), _LINE_CHARACTERS, initial_indent="    ", subsequent_indent="    "
    )
    return f"{declaration}[] = {{\n{body}\n}};\n"
