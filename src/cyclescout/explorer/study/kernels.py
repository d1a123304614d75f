"""The kernels of a study, each variant a run with the oracle's answer. A family's `study` has its own as `KERNELS`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from cyclescout.explorer.registry import FAMILIES
from cyclescout.native.calls import Run
from cyclescout.native.isa.extensions import EXTENSIONS
from cyclescout.native.library import EXTENSIONS_FOLDER, Build, unit_texts

USUAL_KERNELS = ("3des", "blowfish", "idea", "mars", "rc4", "rc6", "aes", "twofish", "modexp")
"""The eight ciphers of Burke, McDonald and Austin, and one for public keys."""


class Sizes(Protocol):
    """What a kernel takes from a study's options."""

    @property
    def message_bytes(self) -> int: ...

    @property
    def bits(self) -> int: ...

    @property
    def seed(self) -> int: ...


@dataclass(frozen=True, eq=False)
class KernelVariant:
    config: str
    needs: frozenset[str]
    run: Run
    contrast: Run
    """The same on other data, which shows what follows the data."""


@dataclass(frozen=True, eq=False)
class Kernel:
    name: str
    title: str
    work: str
    data_bytes: int | None
    build: Build
    variants: tuple[KernelVariant, ...]
    chosen_by_variants: frozenset[str] = frozenset()
    """The extensions that its family uses only in variants which need them."""

    @cached_property
    def needed(self) -> frozenset[str]:
        """The extensions that have variants of their own."""
        return frozenset(name for variant in self.variants for name in variant.needs if name in EXTENSIONS)

    @cached_property
    def compiled_in(self) -> frozenset[str]:
        """Those whose header its code includes and which have no variants anywhere: any variant may use a rotate."""
        headers = {
            path.resolve() for source in self.build.sources for path in unit_texts(source, self.build.include_folders)
        }
        others = EXTENSIONS.keys() - self.chosen_by_variants - self.needed
        return frozenset(name for name in others if (EXTENSIONS_FOLDER / f"{name}.h").resolve() in headers)

    def offered(self, capabilities: frozenset[str]) -> Iterable[KernelVariant]:
        return (variant for variant in self.variants if variant.needs <= capabilities)


@dataclass(frozen=True)
class KernelSource:
    title: str
    load: Callable[[Sizes], Kernel]


def _sources() -> dict[str, KernelSource]:
    modules = filter(None, (family.module("study") for family in FAMILIES))
    return {name: source for module in modules for name, source in module.KERNELS.items()}


def kernel_titles() -> dict[str, str]:
    """The usual ones first."""
    sources = _sources()
    return {name: sources[name].title for name in (*USUAL_KERNELS, *sources)}


def load_kernel(name: str, sizes: Sizes) -> Kernel:
    return _sources()[name].load(sizes)
