"""Typed values as JSON under zlib."""

import zlib
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import TypeAdapter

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
