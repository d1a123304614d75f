"""The spaces that a stage can name, and their configurations by name."""

from functools import lru_cache

from cyclescout.common.errors import InputError, suggestion, unknown_name
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.modern import Modern
from cyclescout.explorer.spaces.rsa_blocks import RsaBlocks
from cyclescout.explorer.spaces.space import Configuration, Space
from cyclescout.explorer.spaces.symmetric import symmetric_spaces
from cyclescout.explorer.spaces.tls_records import TlsRecords

_ALL: tuple[Space, ...] = (RsaBlocks(), Modern(), *symmetric_spaces(), TlsRecords())
SPACES = {space.name: space for space in _ALL}


def space_named(name: str) -> Space:
    if name not in SPACES:
        raise unknown_name("space", name, SPACES)
    return SPACES[name]


def configuration_named(space: Space, name: str) -> Configuration:
    """By its own id, or by its program's."""
    known = _by_name(space.name)
    if (found := known.get(name.strip().lower())) is None:
        example = space.configuration(space.conventional).config
        raise InputError(
            f"Unknown configuration {name[:80]!r}.{suggestion(name, known)} "
            f"Valid ones look like {example}; `cyclescout space WORKLOAD` lists them."
        )
    return found


@lru_cache(maxsize=4)
def _by_name(space_name: str) -> dict[str, Configuration]:
    every = all_configurations(SPACES[space_name])
    return {each.program: each for each in reversed(every)} | {each.config: each for each in every}
