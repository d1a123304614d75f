"""Linking a library's operations. The linker says what is missing, and only the files that define it are compiled."""

import pickle
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from io import BytesIO
from pathlib import Path
from uuid import uuid4

from elftools.elf.elffile import ELFFile

from cyclescout.common import units
from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.common.parallel import parallel_map
from cyclescout.families.libraries.compiling import DRIVERS, Variant, Workshop
from cyclescout.families.libraries.operations.step import c_name
from cyclescout.native.toolchain import elf
from cyclescout.native.toolchain.image import Image

SET_UP, RUN = "driver_set_up", "driver_run"
_SCRIPT = DRIVERS / "runtime.ld"
_RUNTIME_FLAGS = ("-O2", "-ffreestanding", "-fno-tree-loop-distribute-patterns", "-fno-stack-protector")
_FUNCTION = rb"\s*\((?:[^();{}]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)\s*(?:\#.*\s*)*+\{"
_VARIABLE = rb"(?:\s*\[[^\]]*\]|\)\s*\([^;{}=]*\))*\s*(?:=(?!=)|;)"
_MISSING_NAMED = 3


@dataclass(frozen=True)
class Linked:
    image: Image
    flash_bytes: int
    static_bytes: int
    """Both leave out our stand-in for the C library."""


def defines(text: bytes, symbol: str) -> bool:
    """Whether C or assembly seems to. It only chooses what to compile; the linker has the last word."""
    name = re.escape(symbol.encode())
    for found in re.finditer(rb"%b(?<!\w%b)(?:(%b|:)|%b)" % (name, name, _FUNCTION, _VARIABLE), text):
        before = text[text.rfind(b"\n", 0, found.start()) + 1 : found.start()]
        if found[1] or re.match(rb"(?!extern|return)\w[^=]*$", before):
            return True
    return False


class Linker:
    """Threads may share it."""

    def __init__(self, workshop: Workshop, drivers: Mapping[str, Path]) -> None:
        """`drivers` has the file for each operation."""
        self._workshop = workshop
        self._drivers = drivers
        self._likely_sources: dict[str, list[str]] = {}
        self._usual_sources: dict[str, frozenset[str]] = {}
        """By operation, those that its first link needed. Later ones start from there."""
        self._links: dict[str, Linked | list[str]] = {}

    def link(self, variant: Variant) -> tuple[dict[str, Linked], Linked]:
        """Each operation alone, so that a change to one leaves the others' code equal, and then all together."""
        alone, everything = {}, set[str]()
        for operation, driver in self._drivers.items():
            usual = self._usual_sources.get(operation, {str(driver)})
            alone[operation], sources = self._resolved(variant, [operation], usual)
            self._usual_sources.setdefault(operation, sources)
            everything |= sources
        return alone, self._resolved(variant, list(self._drivers), everything)[0]

    def _resolved(
        self, variant: Variant, operations: Sequence[str], first: Collection[str]
    ) -> tuple[Linked, frozenset[str]]:
        sources = frozenset(first)
        while True:
            objects = parallel_map(lambda source: self._workshop.object_file(source, variant), sorted(sources))
            if isinstance(found := self._linked(operations, objects), Linked):
                return found, sources
            added: set[str] = set()
            for symbol in found:
                if not (definer := next(self._definers(symbol, variant, sources), None)):
                    raise BuildError(f"No source defines {symbol}.")
                added.add(definer)
            sources |= added

    def _definers(self, symbol: str, variant: Variant, linked: Collection[str]) -> Iterator[str]:
        if symbol not in self._likely_sources:
            self._likely_sources[symbol] = [path for path, text in self._raw_texts.items() if defines(text, symbol)]
        for source in self._likely_sources[symbol]:
            if source not in linked and defines(self._workshop.text(source, variant), symbol):
                yield source
        # A macro may make the name, or an included file hold the definition.
        for source in sorted(self._raw_texts, key=lambda path: -SequenceMatcher(None, symbol, Path(path).stem).ratio()):
            try:
                if source not in linked and defines(self._workshop.text(source, variant), symbol):
                    yield source
            except BuildError:
                continue

    @cached_property
    def _raw_texts(self) -> dict[str, bytes]:
        library = self._workshop.library
        return {source: (library.folder / source).read_bytes() for source in library.sources}

    @cached_property
    def _runtime(self) -> Path:
        workshop, source = self._workshop, DRIVERS / "runtime.c"
        text = workshop.run(*workshop.flags, *_RUNTIME_FLAGS, "-E", "-P", source, about=source.name)
        return workshop.compiled(source.name, text, *_RUNTIME_FLAGS, "-x", "cpp-output")

    @cached_property
    def _fingerprint(self) -> str:
        reader = folder_digest(Path(elf.__file__).parent, ".py")
        return digest(self._runtime.name, _SCRIPT.read_bytes(), Path(__file__).read_bytes(), reader)

    def _linked(self, operations: Sequence[str], objects: Sequence[Path]) -> Linked | list[str]:
        """Or the symbols that are missing."""
        key = digest("library link", self._fingerprint, *operations, *(path.name for path in objects))
        if key not in self._links:
            kept = FileCache().fetch("builds", key, lambda: pickle.dumps(self._link(operations, objects)))
            self._links[key] = pickle.loads(kept)
        return self._links[key]

    def _link(self, operations: Sequence[str], objects: Sequence[Path]) -> Linked | list[str]:
        workshop, output = self._workshop, self._workshop.scratch / f"{uuid4().hex}.elf"
        entries = [f"{step}_{c_name(operation)}" for operation in operations for step in ("prepare", "drive")]
        # GCC 12 finds no libgcc for a -march that names extensions.
        flags = (re.sub(r"^(-march=rv[^_]+)_.*", r"\1", flag) for flag in workshop.flags)
        options = ("-nostdlib", "-static", "-fno-use-linker-plugin", f"-Wl,--gc-sections,-x,--build-id=none,-e,{RUN}")
        kept = (f"-u{name}" for name in (SET_UP, *entries))
        inputs = (self._runtime, *dict.fromkeys(objects))
        finished = workshop.attempt(*flags, *options, *kept, "-T", _SCRIPT, *inputs, "-lgcc", "-o", output)
        if missing := re.findall(r"undefined reference to [`'](\w+)'", finished.stderr.decode(errors="replace")):
            return list(dict.fromkeys(missing))
        if finished.returncode:
            raise BuildError(workshop.cause(finished.stderr, "the link"))
        content = output.read_bytes()
        output.unlink()
        image, sizes = elf.read_image(content), ELFFile(BytesIO(content)).iter_sections()
        if lacking := [name for name in entries[1::2] if name not in image.by_name]:
            raise BuildError(f"The driver does not define {units.listed(lacking[:_MISSING_NAMED])}.")
        ours = {section.name: section["sh_size"] for section in sizes}
        static_bytes = sum(len(section.content) for section in image.sections if section.is_writable)
        flash_bytes = image.flash_bytes - ours[".runtime_code"]
        return Linked(image, flash_bytes, static_bytes - ours[".runtime_data"])
