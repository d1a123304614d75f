"""The spaces that a stage can name, and their configurations by name."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from cyclescout.common.errors import InputError, suggestion
from cyclescout.explorer.registry import FAMILIES, family_of, find_family
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Value


class _Spaces(Mapping[str, Space]):
    """A family takes a while to import, so it waits until one of its spaces is asked for."""

    def __getitem__(self, name: str) -> Space:
        if family := find_family(name):
            return family.spaces[name]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (name for family in FAMILIES for name in family.spaces)

    def __len__(self) -> int:
        return sum(len(family.spaces) for family in FAMILIES)


SPACES: Mapping[str, Space] = _Spaces()


def space_named(name: str) -> Space:
    return family_of(name).spaces[name]


def configuration_named(space: Space, name: str, parameters: Parameters | None = None) -> Configuration:
    """By its own id, or by its program's. Its parameters, where they are known, spare listing the whole space."""
    known = _by_name(space.name, *(parameters or {}).items())
    if (found := known.get(name.strip().lower())) is None:
        example = space.configuration(space.conventional).config
        raise InputError(
            f"Unknown configuration {name[:80]!r}.{suggestion(name, known)} "
            f"Valid ones look like {example}; `cyclescout space WORKLOAD` lists them."
        )
    return found


@lru_cache(maxsize=16)
def _by_name(space_name: str, *fixed: tuple[str, Value]) -> dict[str, Configuration]:
    every = all_configurations(SPACES[space_name], dict(fixed))
    return {listed.program: listed for listed in reversed(every)} | {listed.config: listed for listed in every}
