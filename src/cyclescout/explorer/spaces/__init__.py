"""The spaces that a stage can name."""

from cyclescout.common.errors import unknown_name
from cyclescout.explorer.spaces.modern import Modern
from cyclescout.explorer.spaces.rsa_blocks import RsaBlocks
from cyclescout.explorer.spaces.space import Space
from cyclescout.explorer.spaces.symmetric import symmetric_spaces
from cyclescout.explorer.spaces.tls_records import TlsRecords

_ALL: tuple[Space, ...] = (RsaBlocks(), Modern(), *symmetric_spaces(), TlsRecords())
SPACES = {space.name: space for space in _ALL}


def space_named(name: str) -> Space:
    if name not in SPACES:
        raise unknown_name("space", name, SPACES)
    return SPACES[name]
