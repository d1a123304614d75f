"""A compiler with its flags, and the object files that it makes."""

import pickle
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.common.parallel import core_count, parallel_map
from cyclescout.native.isa import InstructionSet
from cyclescout.native.library import unit_texts
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.cross import BundledClang, Compiler, compiler_for
from cyclescout.native.toolchain.own_flags import completed, own_flags, require_accepted

FREESTANDING = ("-ffreestanding", "-ffunction-sections", "-fdata-sections")
_SWITCH = r"(?:CS_HAS|CYCLESCOUT)_\w+"
_BATCH_FILES = 12


@dataclass(frozen=True)
class ObjectFile:
    content: bytes
    frames: tuple[tuple[str, int], ...]
    """Each function with the bytes of its stack frame, as the compiler reports them."""

    @classmethod
    def of(cls, content: bytes, stack_usage: str) -> Self:
        lines = (line.rsplit("\t", 2) for line in stack_usage.splitlines())
        return cls(content, tuple((place.rpartition(":")[2], int(size)) for place, size, _ in lines))


@dataclass(frozen=True)
class Recipe:
    compiler: Compiler
    isa: InstructionSet | None
    """None for a shared library of this computer."""
    flags: tuple[str, ...]
    own_flags: tuple[str, ...] = ()
    """Those among them that the user gave."""

    @classmethod
    def of(cls, target: Target, extra_flags: Sequence[str] = ()) -> Self:
        isa = target.instruction_set
        compiler, own = compiler_for(isa), own_flags(isa)
        if own:
            require_accepted(compiler, isa, own)
        flags = (*compiler.core_flags(isa), *shaping_flags(target), *completed(compiler, isa, own), *extra_flags)
        return cls(compiler, isa, flags, own)

    @property
    def fingerprint(self) -> str:
        return digest(_toolchain_digest(), self.compiler.identity, *self.flags)

    def adding(self, *flags: str) -> Self:
        return replace(self, flags=(*self.flags, *flags))

    def compile(self, source: Path, include_folders: Sequence[Path]) -> ObjectFile:
        # The library is free of the warnings that we ask for. Those that a user asks for are no reason to stop.
        quiet = ["-w"] if self.own_flags else []
        paths = (*(f"-I{folder}" for folder in include_folders), "-c", str(source.absolute()), "-o", "unit.o")
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            self.compiler.compile(*self.flags, *quiet, *paths, folder=folder, is_c=source.suffix == ".c")
            usage = "".join(path.read_text() for path in folder.glob("*.su"))
            return ObjectFile.of((folder / "unit.o").read_bytes(), usage)

    def compile_once(self, units: Mapping[Path, Sequence[str]], include_folders: Sequence[Path]) -> list[ObjectFile]:
        """Each source comes with its text and those of all that it includes, which with the flags decide its object."""
        kept = FileCache()
        keys = {
            source: digest("object", self._narrowed(texts).fingerprint, source.name, *texts)
            for source, texts in units.items()
        }
        found = {source: pickle.loads(content) for source, key in keys.items() if (content := kept.find("builds", key))}
        missing = [source for source in units if source not in found]
        count = min(len(missing), max(core_count(), len(missing) // _BATCH_FILES))
        batches = [missing[start::count] for start in range(count)]
        for batch in parallel_map(lambda sources: self._compile_batch(sources, include_folders), batches):
            for source, compiled in batch.items():
                kept.keep("builds", keys[source], pickle.dumps(compiled))
            found |= batch
        return [found[source] for source in units]

    def library_objects(
        self, sources: Sequence[Path], include_folders: Sequence[Path], forced: Sequence[Path] = ()
    ) -> list[ObjectFile]:
        """Builds overlap, so each file is compiled once for all of them. The flags put `forced` before every source."""
        units = {
            source: [text for path in (source, *forced) for text in unit_texts(path, include_folders).values()]
            for source in sources
        }
        return self.compile_once(units, include_folders)

    def _compile_batch(self, sources: Sequence[Path], include_folders: Sequence[Path]) -> dict[Path, ObjectFile]:
        # A user's flags, or link-time optimisation, may ask the driver for other steps than one of its front end.
        is_plain = not self.own_flags and not any(flag.startswith("-flto") for flag in self.flags)
        is_many_of_c = len(sources) > 1 and all(source.suffix == ".c" for source in sources)
        if isinstance(self.compiler, BundledClang) and is_plain and is_many_of_c:
            flags = (*self.flags, *(f"-I{folder.absolute()}" for folder in include_folders))
            # Compiled alone, the file at fault gives a plainer message.
            with suppress(BuildError):
                compiled = self.compiler.compile_together(flags, sources)
                return {source: ObjectFile.of(*found) for source, found in zip(sources, compiled, strict=True)}
        return {source: self.compile(source, include_folders) for source in sources}

    def _narrowed(self, texts: Iterable[str]) -> Self:
        """Without our macros that the texts never ask for, so that builds that differ in those share objects."""
        asked = {macro for text in texts for macro in _switches_in(text)}
        macros = ((flag, re.match(f"-D({_SWITCH})", flag)) for flag in self.flags)
        return replace(self, flags=tuple(flag for flag, macro in macros if not macro or macro[1] in asked))


def shaping_flags(target: Target) -> tuple[str, ...]:
    """Ours that do not choose the core."""
    offered = (f"-DCS_HAS_{name.upper().replace('-', '_')}=1" for name in sorted(target.capabilities))
    # A function that starts in the middle of a word takes other cycles, so a linker must not be free to put it there.
    aligned = ["-falign-functions=4"] if target.capabilities & {"thumb2", "compressed"} else []
    return (f"-{target.optimisation}", *FREESTANDING, *aligned, *offered)


@lru_cache(maxsize=1024)
def _switches_in(text: str) -> list[str]:
    return re.findall(_SWITCH, text)


@cache
def _toolchain_digest() -> str:
    return folder_digest(Path(__file__).parent, ".py", ".ld", ".c", ".h")
