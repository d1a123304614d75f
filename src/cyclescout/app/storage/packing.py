"""Typed values as they are stored: a byte with the version of their format, then JSON under zlib.

A change that old values would not pass needs an upgrade; docs/compatibility.md has the steps.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from cyclescout.app.errors import ConflictError
from cyclescout.app.storage.paging import Page

if TYPE_CHECKING:
    from typing_extensions import TypeForm

Packed = TypeVar("Packed")
Upgrade = Callable[[Any], Any]
"""From a value's plain JSON to that of the next version. The first of a list takes version 1."""


def with_version(content: bytes, version: int = 1) -> bytes:
    return bytes([version]) + content


def without_version(stored: bytes, newest: int = 1) -> bytes:
    if stored[0] > newest:
        raise ConflictError("This was stored by a newer version of Cyclescout. Upgrade Cyclescout.")
    return stored[1:]


class Packer(Generic[Packed]):
    def __init__(self, kind: "TypeForm[Packed]", upgrades: Sequence[Upgrade] = ()) -> None:
        self._kind = kind
        self.version = 1 + len(upgrades)
        self._upgrades = upgrades

    @cached_property
    def adapter(self) -> TypeAdapter[Packed]:
        """Made when first needed, since most commands use few of them."""
        return TypeAdapter(self._kind)

    def pack(self, value: Packed) -> bytes:
        return self.pack_json(self.adapter.dump_json(value))

    def unpack(self, stored: bytes) -> Packed:
        return self.adapter.validate_json(self.unpack_json(stored))

    def pack_json(self, text: bytes) -> bytes:
        return with_version(zlib.compress(text, level=3), self.version)

    def unpack_json(self, stored: bytes) -> bytes:
        """In today's version, but unchecked."""
        text = zlib.decompress(without_version(stored, self.version))
        due = self._upgrades[stored[0] - 1 :]
        return to_json(reduce(lambda value, upgrade: upgrade(value), due, from_json(text))) if due else text


class LinePacker(Generic[Packed]):
    """A sequence as a JSON array with an item on each line, so that a part can be read without parsing the rest."""

    def __init__(self, kind: "TypeForm[Packed]", upgrades: Sequence[Upgrade] = ()) -> None:
        """An upgrade takes the whole array."""
        self._item = Packer(kind)
        self._whole = Packer[tuple[Packed, ...]](tuple[kind, ...], upgrades)  # type: ignore[valid-type]

    def pack(self, items: Iterable[Packed]) -> bytes:
        return self._whole.pack_json(b"[%b]" % b",\n".join(map(self._item.adapter.dump_json, items)))

    def unpack(self, stored: bytes) -> tuple[Packed, ...]:
        return self._whole.unpack(stored)

    def unpack_page(self, stored: bytes, limit: int, offset: int) -> Page[Packed]:
        if stored[0] != self._whole.version:
            stored = self.pack(self.unpack(stored))
        lines = self._whole.unpack_json(stored)[1:-1].splitlines()
        items = [self._item.adapter.validate_json(line.removesuffix(b",")) for line in lines[offset : offset + limit]]
        return Page(items, len(lines), limit, offset)
