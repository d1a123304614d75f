"""The spaces that a stage can name, and their configurations by name."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from cyclescout.common.errors import InputError, suggestion, unknown_name
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.modern import Modern
from cyclescout.explorer.spaces.rsa_blocks import RsaBlocks
from cyclescout.explorer.spaces.space import Configuration, Space

_PUBLIC_KEY: dict[str, Space] = {space.name: space for space in (RsaBlocks(), Modern())}


@cache
def _all_spaces() -> dict[str, Space]:
    from cyclescout.explorer.spaces.symmetric import symmetric_spaces
    from cyclescout.explorer.spaces.tls_records import TlsRecords

    others: tuple[Space, ...] = (*symmetric_spaces(), TlsRecords())
    return _PUBLIC_KEY | {space.name: space for space in others}


class _Spaces(Mapping[str, Space]):
    """Those of ciphers and hashes take a while to declare, so they wait until one is asked for."""

    def __getitem__(self, name: str) -> Space:
        return _PUBLIC_KEY.get(name) or _all_spaces()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_all_spaces())

    def __len__(self) -> int:
        return len(_all_spaces())


SPACES: Mapping[str, Space] = _Spaces()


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
