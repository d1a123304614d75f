"""A user's real key as a C array, laid out as a stage of an export reads it. The key stays in memory."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import Field

from cyclescout.common.cache import digest
from cyclescout.common.documents import Document, Name, read_limited, validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.registry import find_family
from cyclescout.export.c_text import c_array

LAYOUTS_FOLDER = "layouts"


class KeyLayout(Document):
    """A family adds the fields that decide its layout. An export keeps it as JSON, for `cyclescout key pack`."""

    stage: Name
    identifier: Annotated[str, Field(pattern=r"^[a-z0-9_]+$")]
    space: str

    taker: ClassVar[str] = "the stage's functions"
    """What the user gives the array to."""

    @property
    @abstractmethod
    def is_private(self) -> bool: ...

    @abstractmethod
    def pack(self, content: bytes, source: str) -> bytes | Sequence[int]:
        """The key in a file's content, as bytes or words. Raises InputError for one that the stage cannot take."""

    @property
    def tag(self) -> str:
        """Eight hex digits that differ between layouts. The stage's C file holds them, after `0x`."""
        return digest(self.model_dump_json(exclude={"stage", "identifier"}))[:8]

    @property
    def array_symbol(self) -> str:
        return f"cyclescout_packed_key_{self.identifier}"

    @property
    def linked_symbol(self) -> str:
        """The header maps `array_symbol` to it, so that an array with another layout does not link."""
        return f"{self.array_symbol}_{self.tag}"


def read_layout(folder: Path, stage: str | None) -> KeyLayout:
    """Of a stage of the export in `folder`. Its only stage with a key need not be named."""
    layouts = {layout.stage: layout for layout in map(_read, sorted((folder / LAYOUTS_FOLDER).glob("*.json")))}
    if not layouts:
        raise InputError(
            f"{folder} has no stage that takes a packed key. "
            "Give a folder that this version's `export --format c` wrote."
        )
    if stage is None and len(layouts) > 1:
        raise InputError(f"{folder} has several stages with a key. Name one with --stage: {', '.join(layouts)}.")
    if stage is not None and stage not in layouts:
        raise unknown_name("stage with a key", stage, layouts)
    layout = layouts[stage or next(iter(layouts))]
    source = folder / "src" / "stages" / f"{layout.identifier}.c"
    if f"0x{layout.tag}".encode() not in read_limited(source):
        raise InputError(f"{source} lays out its key in another way than this version would. Export it again.")
    return layout


def packed_key_source(layout: KeyLayout, packed: bytes | Sequence[int]) -> str:
    what = "A PRIVATE KEY: keep this file secret" if layout.is_private else "It holds no secret"
    array = c_array(layout.linked_symbol, packed).removeprefix("static ")
    aligned = f"_Alignas(8) {array}" if isinstance(packed, bytes) else array
    return f"/* Packed for {layout.taker}. {what}. */\n#include <stdint.h>\n\n{aligned}\n"


def _read(path: Path) -> KeyLayout:
    damaged = InputError(f"{path} is damaged. Export it again.")
    try:
        document = json.loads(read_limited(path))
        space_name = str(document["space"])
    except (ValueError, RecursionError, LookupError, TypeError):
        raise damaged from None
    family = find_family(space_name)
    key_layout_type = getattr(family and family.module("export"), "key_layout_type", None)
    if key_layout_type is None:
        raise damaged
    layout: KeyLayout = validate(key_layout_type(space_name), document, str(path))
    return layout
