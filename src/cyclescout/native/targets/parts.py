"""Finds the chip behind a part number or a board's name."""

import difflib
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cyclescout.common.documents import Document, read_toml, validate
from cyclescout.native.targets.memories import SizeBytes

_MAX_NAME_CHARACTERS = 64
_NAMES_OFFERED = 3


class _Line(Document):
    pattern: str
    chip: str
    ram_bytes: SizeBytes | None = None


class _Catalogue(Document):
    flash_bytes_by_code: dict[str, SizeBytes]
    lines: tuple[_Line, ...]


@dataclass(frozen=True, slots=True)
class Part:
    chip: str
    fields: dict[str, int]
    """The sizes that its number tells."""


def find_part(name: str) -> Part | None:
    plain = _plain(name)
    for line in _catalogue().lines:
        if found := re.fullmatch(line.pattern, plain):
            flash_bytes = _catalogue().flash_bytes_by_code.get(found.groupdict().get("flash") or "")
            sizes = {"ram.size_bytes": line.ram_bytes, "flash.size_bytes": flash_bytes}
            return Part(line.chip, {field: size for field, size in sizes.items() if size})
    return None


def nearest_names(name: str, known: list[str]) -> list[str]:
    """A part number's tail names its package, so only its head is compared."""
    plain = re.sub("^nucleo", "stm32", _plain(name))
    likeness = {
        candidate: difflib.SequenceMatcher(None, plain[: len(_plain(candidate)) + 1], _plain(candidate)).ratio()
        for candidate in known
    }
    near = [candidate for candidate in known if likeness[candidate] >= 0.55]
    return sorted(near, key=lambda candidate: -likeness[candidate])[:_NAMES_OFFERED]


def _plain(name: str) -> str:
    return re.sub(r"[-_\s]", "", name[:_MAX_NAME_CHARACTERS].lower())


@cache
def _catalogue() -> _Catalogue:
    return validate(_Catalogue, read_toml(Path(__file__).with_suffix(".toml")), "parts.toml")
