"""Typed values as JSON under zlib."""

import zlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import TypeAdapter

from cyclescout.app.storage.paging import Page

if TYPE_CHECKING:
    from typing_extensions import TypeForm

Packed = TypeVar("Packed")


class Packer(Generic[Packed]):
    def __init__(self, kind: "TypeForm[Packed]") -> None:
        self.adapter = TypeAdapter(kind)

    def pack(self, value: Packed, **options: Any) -> bytes:
        return zlib.compress(self.adapter.dump_json(value, **options), level=3)

    def unpack(self, content: bytes) -> Packed:
        return self.adapter.validate_json(zlib.decompress(content))


class LinePacker(Generic[Packed]):
    """A sequence as a JSON array with an item on each line, so that a part can be read without parsing the rest."""

    def __init__(self, kind: "TypeForm[Packed]") -> None:
        self._item = TypeAdapter(kind)
        self._whole = Packer[tuple[Packed, ...]](tuple[kind, ...])  # type: ignore[valid-type]

    def pack(self, items: Iterable[Packed]) -> bytes:
        return zlib.compress(b"[%b]" % b",\n".join(map(self._item.dump_json, items)), level=3)

    def unpack(self, content: bytes) -> tuple[Packed, ...]:
        return self._whole.unpack(content)

    def unpack_page(self, content: bytes, limit: int, offset: int) -> Page[Packed]:
        lines = zlib.decompress(content)[1:-1].split(b"\n")
        items = [self._item.validate_json(line.removesuffix(b",")) for line in lines[offset : offset + limit]]
        return Page(items, len(lines), limit, offset)
