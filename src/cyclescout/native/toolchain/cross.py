"""The compiler for a target: the bundled clang, or the user's GCC."""

import os
import shutil
import subprocess
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import ClassVar, Protocol

from cyclescout.common.errors import BuildError, InputError
from cyclescout.native.isa import InstructionSet
from cyclescout.native.toolchain.batch import compile_together
from cyclescout.native.toolchain.compiler import CLANG_HEADERS, STRICT_FLAGS, compiler_version, zig, zig_version

GCC_VARIABLES = {"arm": "CYCLESCOUT_GCC_ARM", "riscv": "CYCLESCOUT_GCC_RISCV"}
"""By family. A compiler is a program that gets run, so only the environment may name one, and never a target."""


class Compiler(Hashable, Protocol):
    without_fpu_flag: ClassVar[str]
    """Keeps integers out of the FPU's registers, under any float ABI."""

    @property
    def identity(self) -> str:
        """For cache keys."""
        ...

    @property
    def version(self) -> str: ...

    def core_flags(self, isa: InstructionSet) -> tuple[str, ...]: ...

    def compile(self, *arguments: str | Path, folder: Path, is_c: bool) -> None: ...

    def link(self, flags: Sequence[str], options: list[str], objects: list[str], output: str, folder: Path) -> None:
        """`flags` are those that the objects were compiled with, and `options` the linker's."""
        ...


@dataclass(frozen=True)
class BundledClang:
    without_fpu_flag: ClassVar[str] = "-mno-implicit-float"
    _QUIET: ClassVar[str] = "-Wno-unused-command-line-argument"
    _FOR_C: ClassVar[tuple[str, ...]] = (*STRICT_FLAGS, "-fstack-usage", "-nostdinc", "-isystem", str(CLANG_HEADERS))

    @property
    def identity(self) -> str:
        return zig_version()

    @property
    def version(self) -> str:
        return compiler_version()

    def core_flags(self, isa: InstructionSet) -> tuple[str, ...]:
        # For Arm, clang would otherwise give up a register to a frame pointer, as GCC does not.
        own = ["-fomit-frame-pointer"] if isa.family == "arm" else []
        # For RV64, it would turn `mulw` into `mul` wherever the upper half is unused, though `mulw` may be faster.
        own += ["-mllvm=-riscv-disable-strip-w-suffix"] if "mulw" in isa.classes else []
        return (f"--target={isa.clang_triple}", *isa.compiler_flags, *own)

    def compile(self, *arguments: str | Path, folder: Path, is_c: bool) -> None:
        zig("clang", self._QUIET, *(self._FOR_C if is_c else ()), *arguments, folder=folder)

    def compile_together(self, flags: Sequence[str], sources: Sequence[Path]) -> list[tuple[bytes, str]]:
        return compile_together((self._QUIET, *self._FOR_C, *flags), sources)

    def link(self, flags: Sequence[str], options: list[str], objects: list[str], output: str, folder: Path) -> None:
        zig("ld.lld", *options, *objects, "-o", output, folder=folder)


@dataclass(frozen=True)
class Gcc:
    without_fpu_flag: ClassVar[str] = "-mgeneral-regs-only"

    path: str
    version: str
    machine: str

    @property
    def identity(self) -> str:
        return f"{self.path} {self.version}"

    def core_flags(self, isa: InstructionSet) -> tuple[str, ...]:
        return (*isa.compiler_flags, "-fno-pic", "-fno-stack-protector")

    def compile(self, *arguments: str | Path, folder: Path, is_c: bool) -> None:
        # Its warnings change from version to version, and are no reason to stop a user.
        self._run(*(("-std=c11", "-fstack-usage") if is_c else ()), *arguments, folder=folder)

    def link(self, flags: Sequence[str], options: list[str], objects: list[str], output: str, folder: Path) -> None:
        passed = (word for option in (*options, "--build-id=none") for word in ("-Xlinker", option))
        self._run(*flags, "-nostdlib", "-static", *passed, *objects, "-lgcc", "-o", output, folder=folder)

    def _run(self, *arguments: str | Path, folder: Path) -> None:
        result = subprocess.run([self.path, *arguments], cwd=folder, capture_output=True, text=True, check=False)
        if result.returncode:
            raise BuildError(f"{self.path} failed:\n{result.stderr.strip()}")


def compiler_for(isa: InstructionSet) -> Compiler:
    if not (named := os.environ.get(GCC_VARIABLES[isa.family], "").strip()):
        return BundledClang()
    gcc = find_gcc(named)
    if not gcc.machine.startswith(isa.family):
        raise InputError(f"{named} compiles for {gcc.machine}, so it cannot build for {isa.name}.")
    return gcc


def use_gcc(name_or_path: str) -> None:
    """For every build of this process and its children. A target of another family is then refused."""
    os.environ.update(dict.fromkeys(GCC_VARIABLES.values(), find_gcc(name_or_path).path))


@cache
def find_gcc(name_or_path: str) -> Gcc:
    if not (found := shutil.which(Path(name_or_path).expanduser())):
        raise InputError(f"Cannot run the compiler {name_or_path}: there is no such program.")
    path = str(Path(found).absolute())

    def ask(question: str) -> str:
        try:
            answer = subprocess.run([path, question], capture_output=True, text=True, check=True, timeout=60).stdout
            return answer.splitlines()[0]
        except (OSError, subprocess.SubprocessError, IndexError):
            raise InputError(f"{name_or_path} is not GCC: it does not answer {question}.") from None

    return Gcc(path, ask("--version"), ask("-dumpmachine"))
