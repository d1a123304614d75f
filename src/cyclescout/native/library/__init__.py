"""The freestanding C library under exploration. `routine.h` states its conventions."""

from functools import cache
from pathlib import Path

from cyclescout.common.cache import folder_digest

LIBRARY_FOLDER = Path(__file__).parent

ROUTINE_PREFIX = "cs_"
"""A function with this prefix is a routine: it is traced and has a macromodel. Others count toward their caller."""


@cache
def source_hash() -> str:
    return folder_digest(LIBRARY_FOLDER, ".c", ".h")
