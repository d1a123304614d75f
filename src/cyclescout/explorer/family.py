"""A family: one folder with all that one kind of computation needs. `registry.py` lists them.

The engines know a family only by these modules of its package, each imported when it is first needed:

- `spaces`, whose `SPACES` are what its stages can name. Each gives its build, its oracle and its stimuli.
- `keys`, whose `KINDS` are the kinds of key that it takes, and `keys.readers`, which finds them in files.
- `export`, whose `interface_for` puts a row behind a header of its own. Without one, a row gets the plain interface.
- `study`, whose `KERNELS` a study of a core can take.
- `results`, whose `completed` takes all ranked stages of an exploration and adds figures of its own to them.
- `alternatives`, whose `alternatives_to` takes a `Question` and gives other people's ways to do the workload. Its
  `check`, if it has one, takes the platform and the options before any work. Every exploration imports this module.

Its workloads are the TOML files in `workloads/`, which as a package may have `PROTOCOLS` and `CHOICES`.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cyclescout.explorer.spaces.space import Space


@dataclass(frozen=True)
class Family:
    package: str
    space_names: tuple[str, ...] = ()
    """Those that are found without importing another family. One that lists none is asked first for all others."""

    @cached_property
    def folder(self) -> Path:
        return Path(import_module(self.package).__path__[0])

    @cached_property
    def spaces(self) -> dict[str, "Space"]:
        module = self.module("spaces")
        return {space.name: space for space in module.SPACES} if module else {}

    def module(self, name: str) -> ModuleType | None:
        return _module(f"{self.package}.{name}")


@cache
def _module(name: str) -> ModuleType | None:
    return import_module(name) if find_spec(name) else None
