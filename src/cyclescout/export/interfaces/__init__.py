"""What stands between a user's C and a space's programs.

A family's `export` package may have:

- `interface_for(chosen)`, which returns an `Interface`, most simply a `ByteStringInterface`;
- `SUFFIXES`, which its C names add to a stage's own;
- `key_layout_type(space_name)`, the `KeyLayout` of such a stage, if `cyclescout key pack` serves it.
"""

from cyclescout.explorer.registry import family_of
from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.plain import PlainInterface


def interface_for(chosen: ChosenRow) -> Interface:
    exporter = family_of(chosen.stage.space).module("export")
    interface: Interface = exporter.interface_for(chosen) if exporter else PlainInterface(chosen)
    return interface
