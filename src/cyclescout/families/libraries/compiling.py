"""Compiling a library's files with GCC, each only when its preprocessed text is new."""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Lock, Semaphore

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.errors import BuildError, InputError
from cyclescout.common.parallel import core_count
from cyclescout.families.libraries.descriptor import Definition
from cyclescout.families.libraries.finding import Library
from cyclescout.families.libraries.headers import changed_text
from cyclescout.native.isa import InstructionSet
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.cross import Gcc, compiler_for, find_gcc
from cyclescout.native.toolchain.own_flags import own_flags

DRIVERS = Path(__file__).with_name("drivers")
_GCC_NAMES = {
    "arm": ("arm-none-eabi-gcc",),
    "riscv": ("riscv64-unknown-elf-gcc", "riscv32-unknown-elf-gcc", "riscv-none-elf-gcc"),
}
_GCC_PACKAGES = {"arm": "gcc-arm-none-eabi", "riscv": "gcc-riscv64-unknown-elf"}
_NEWLIB_HEADERS = "/usr/include/newlib"
"""Debian's GCC for RISC-V comes without the C library's headers."""
_SHAPING = ("-ffunction-sections", "-fdata-sections", "-fomit-frame-pointer", "-falign-functions=4", "-w")
_LEVEL_MACROS = {"__OPTIMIZE__": ("O0",), "__NO_INLINE__": ("O0",), "__OPTIMIZE_SIZE__": ("Os", "Oz")}
"""Each is one way at these levels, and the other way at the rest."""
_MARK = "CYCLESCOUT_SETTINGS_WERE_READ"
_REPORT = re.compile(rb"^(?:#(?:define|undef) (\w+).*|[ \t]*)\n", re.MULTILINE)

_cores = Semaphore(core_count())


def gcc_for(isa: InstructionSet) -> Gcc:
    """The libraries' assembly is written for GCC, and the bundled compiler has no C library."""
    if isinstance(named := compiler_for(isa), Gcc):
        return named
    if found := next(filter(shutil.which, _GCC_NAMES[isa.family]), None):
        return find_gcc(found)
    raise InputError(
        f"A library is built with GCC, and there is no {_GCC_NAMES[isa.family][0]}. Install it and the C library's "
        f"headers (on Debian, {_GCC_PACKAGES[isa.family]} and libnewlib-dev), or name yours with --gcc."
    )


@dataclass(frozen=True)
class Variant:
    """All that a setting means to the compiler."""

    macros: Mapping[str, Definition]
    """Those that differ from the starting point."""
    level: str

    def state_of(self, name: str) -> str:
        return repr(self.level in _LEVEL_MACROS[name] if name in _LEVEL_MACROS else self.macros.get(name))


@dataclass(frozen=True)
class _Preprocessed:
    text: bytes
    states: Mapping[str, str]
    """Of the macros that it consulted. With the same states, any other variant gives the same text."""
    failure: str = ""


class Workshop:
    """Builds one library for one target, in a scratch folder. Threads may share it."""

    def __init__(self, library: Library, target: Target, start_text: str, scratch: Path) -> None:
        isa, descriptor = target.instruction_set, library.descriptor
        self.library, self.gcc, self.scratch = library, gcc_for(isa), scratch
        own = own_flags(isa)
        levels = [flag[1:] for flag in own if flag.startswith("-O")]
        self.starting_level = levels[-1] if levels else target.optimisation
        self.flags = (*self.gcc.core_flags(isa), *_SHAPING, *(flag for flag in own if not flag.startswith("-O")))
        present = [str(library.present_header.absolute().parent)] if library.present_header else []
        self._includes = [f"-I{folder}" for folder in (DRIVERS, *descriptor.include_folders, *present)]
        self._includes += ["-idirafter", _NEWLIB_HEADERS, *descriptor.header.reading_flags]
        self._start_text = start_text
        choices = (choice for axis in descriptor.axes for choice in axis.all_choices)
        tables = (macros for choice in choices for macros in (choice.macros, *choice.macros_for.values()))
        self._varied = {name for macros in tables for name in macros} | _LEVEL_MACROS.keys()
        self._texts: dict[str, list[_Preprocessed]] = defaultdict(list)
        self._failures: dict[str, str] = {}
        self._locks: dict[str, Lock] = defaultdict(Lock)

    def starting_macros(self) -> dict[str, str]:
        """All that are defined at the starting point, once the library has filled in its defaults."""
        rules, probe = self.library.descriptor.header, self.scratch / "probe.c"
        probe.write_text("".join(f'#include "{name}"\n' for name in rules.probe))
        listed = self.run(*self._preprocessing(Variant({}, self.starting_level)), "-dM", probe, about="its headers")
        defined = dict(re.findall(r"(?m)^#define (\w+) ?(.*)$", listed.decode(errors="replace")))
        if (rules.probe or rules.flags is None) and _MARK not in defined:
            raise InputError(
                f"{self.library.name} does not read the settings that it is given. If its folder has a {rules.name}, "
                "move that out, and name it with --library-header."
            )
        return defined

    def text(self, source: str, variant: Variant) -> bytes:
        """A file is preprocessed again only if it consults a macro that has changed."""
        with self._locks[source]:
            known = (
                earlier
                for earlier in self._texts[source]
                if all(variant.state_of(name) == state for name, state in earlier.states.items())
            )
            if not (found := next(known, None)):
                self._texts[source].append(found := self._preprocess(source, variant))
        if found.failure:
            raise BuildError(found.failure)
        return found.text

    def object_file(self, source: str, variant: Variant) -> Path:
        """Its name is a hash of all that decides its content."""
        language = "cpp-output" if source.endswith(".c") else "assembler"
        return self.compiled(source, self.text(source, variant), f"-{variant.level}", "-x", language)

    def compiled(self, source: str, text: bytes, *flags: str) -> Path:
        key = digest("library object", self.gcc.identity, *self.flags, *flags, text)
        path = self.scratch / f"{key}.o"

        def compile_text() -> bytes:
            self.run(*self.flags, *flags, "-pipe", "-c", "-", "-o", path, given=text, about=Path(source).name)
            return path.read_bytes()

        with self._locks[key]:
            if key not in self._failures and not path.exists():
                try:
                    path.write_bytes(FileCache().fetch("builds", key, compile_text))
                except BuildError as error:
                    self._failures[key] = str(error)
        if key in self._failures:
            raise BuildError(self._failures[key])
        return path

    def run(self, *arguments: str | Path, about: str, given: bytes = b"") -> bytes:
        finished = self.attempt(*arguments, given=given)
        if finished.returncode:
            raise BuildError(self.cause(finished.stderr, about))
        return finished.stdout

    def attempt(self, *arguments: str | Path, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        # Relative paths keep the folder out of `__FILE__`, so that copies of a library share their builds.
        place, environment = self.library.folder, os.environ | {"LC_ALL": "C"}
        with _cores:
            command = [self.gcc.path, *arguments]
            return subprocess.run(command, cwd=place, env=environment, input=given, capture_output=True, check=False)

    def cause(self, printed: bytes, about: str) -> str:
        """One sentence, without this computer's paths."""
        text = printed.decode(errors="replace")
        first = re.search(r"(?i)error: (.+)|(multiple definition of \S+)", text)
        words = (first[1] or first[2]) if first else text.strip().partition("\n")[0]
        words = re.sub(r"(?<![\w.])/[^\s:]*/", "", words)[:300].rstrip(".;")
        return f"GCC stopped at {about}: {words}."

    def _preprocessing(self, variant: Variant) -> list[str]:
        rules = self.library.descriptor.header
        text = f"{changed_text(self._start_text, variant.macros)}\n{rules.simulated}\n#define {_MARK}\n"
        folder = self.scratch / digest(text)
        with self._locks[folder.name]:
            if not folder.exists():
                folder.mkdir()
                (folder / rules.name).write_text(text)
        return [*self.flags, f"-{variant.level}", f"-I{folder}", *self._includes, "-E"]

    def _preprocess(self, source: str, variant: Variant) -> _Preprocessed:
        def states(names: Collection[str]) -> dict[str, str]:
            return {name: variant.state_of(name) for name in names}

        language = "c" if source.endswith(".c") else "assembler-with-cpp"
        try:
            # -dU reports each macro that is tested or expanded.
            printed = self.run(
                *self._preprocessing(variant), "-P", "-dU", "-x", language, source, about=Path(source).name
            )
        except BuildError as error:
            return _Preprocessed(b"", states(self._varied), str(error))
        reported, text = set(_REPORT.findall(printed)), _REPORT.sub(b"", printed)
        consulted = [name for name in self._varied if name.encode() in reported or name.encode() in text]
        return _Preprocessed(text, states(consulted))
