"""How an export's own build files call a compiler."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cyclescout.native.targets import Target
from cyclescout.native.toolchain.cross import BundledClang, Gcc, compiler_for
from cyclescout.native.toolchain.firmware import compiler_flags

_USUAL_FLAGS = ("-O2", "-ffreestanding", "-ffunction-sections", "-fdata-sections")


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    flags: tuple[str, ...]
    """These two are what the figures hold for."""
    command: str
    clang_flags: tuple[str, ...]
    gcc_flags: tuple[str, ...]
    shaping_flags: tuple[str, ...]
    """Those that do not choose the core."""
    vector_flags: tuple[str, ...] = ()
    """Without these, a row from `host` may not link."""
    llvm_flags: tuple[str, ...] = ()
    """Options of the bundled clang's back end, which another version may refuse."""

    @classmethod
    def measured_with(cls, compiler: str, flags: tuple[str, ...]) -> Self:
        """For `host`, or for a board, whose flags are unknown."""
        vector = tuple(flag for flag in flags if flag == "-mavx2")
        usual = (*_USUAL_FLAGS, *vector)
        return cls(compiler, flags, "$(CC)", usual, usual, usual, vector)

    @classmethod
    def of(cls, target: Target) -> Self:
        isa, flags = target.instruction_set, compiler_flags(target)
        compiler = compiler_for(isa)
        shaping = flags[len(compiler.core_flags(isa)) :]
        command = Path(compiler.path).name if isinstance(compiler, Gcc) else "clang"
        clang, gcc = ((*each.core_flags(isa), *shaping) for each in (BundledClang(), Gcc("", "", "")))
        llvm = tuple(flag for flag in clang if flag.startswith("-mllvm"))
        clang = tuple(flag for flag in clang if flag not in llvm)
        return cls(compiler.version, flags, command, clang, gcc, shaping, llvm_flags=llvm)
