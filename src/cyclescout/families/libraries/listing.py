"""What anyone may know of the operator's libraries. It has no path."""

from contextlib import suppress
from dataclasses import dataclass, field

from cyclescout.common.errors import InputError
from cyclescout.explorer.spaces.space import Value
from cyclescout.families.libraries.descriptor import OPTIMISATION
from cyclescout.families.libraries.finding import Library, operators_libraries


@dataclass(frozen=True)
class ListedAxis:
    name: str
    description: str
    values: list[Value]


@dataclass(frozen=True)
class ListedLibrary:
    name: str
    """What a request's `libraries` takes."""
    version: str | None
    """None if this server cannot tell, as when only its workers have the source."""
    has_present_header: bool
    operations: list[str] = field(default_factory=list)
    axes: list[ListedAxis] = field(default_factory=list)


def list_libraries() -> list[ListedLibrary]:
    return [_listed(library) for library in operators_libraries().values()]


def _listed(library: Library) -> ListedLibrary:
    descriptor, version = library.descriptors[-1], None
    with suppress(InputError):
        descriptor, version = library.descriptor, library.version or None
    axes = [
        *(ListedAxis(axis.name, axis.description, [one.value for one in axis.all_choices]) for axis in descriptor.axes),
        ListedAxis(OPTIMISATION, "GCC's level", [*descriptor.optimisation]),
    ]
    return ListedLibrary(library.name, version, library.present_header is not None, descriptor.operations, axes)
