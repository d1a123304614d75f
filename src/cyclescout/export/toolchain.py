"""How an export's own build files call a compiler."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cyclescout.native.targets import Target
from cyclescout.native.toolchain.cross import BundledClang, Compiler, Gcc
from cyclescout.native.toolchain.firmware import HELPER_FLAGS
from cyclescout.native.toolchain.own_flags import completed
from cyclescout.native.toolchain.recipe import FREESTANDING, Recipe, shaping_flags


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    flags: tuple[str, ...]
    """These two are what the figures hold for."""
    command: str
    clang_flags: tuple[str, ...]
    gcc_flags: tuple[str, ...]
    shaping_flags: tuple[str, ...]
    """Ours that do not choose the core."""
    vector_flags: tuple[str, ...] = ()
    """Without these, a row from `host` may not link."""
    llvm_flags: tuple[str, ...] = ()
    """Options of the bundled clang's back end, which another version may refuse."""
    own_flags: tuple[str, ...] = ()
    """The user's, with which both `clang_flags` and `gcc_flags` end, before what they imply."""
    helper_flags: tuple[str, ...] = HELPER_FLAGS

    @classmethod
    def measured_with(cls, compiler: str, flags: tuple[str, ...]) -> Self:
        """For `host`, or for a board, whose flags are unknown."""
        vector = tuple(flag for flag in flags if flag == "-mavx2")
        usual = ("-O2", *FREESTANDING, *vector)
        return cls(compiler, flags, "$(CC)", usual, usual, usual, vector)

    @classmethod
    def of(cls, target: Target) -> Self:
        recipe, shaping = Recipe.of(target), shaping_flags(target)

        def flags_for(compiler: Compiler) -> tuple[str, ...]:
            isa = target.instruction_set
            return (*compiler.core_flags(isa), *shaping, *completed(compiler, isa, recipe.own_flags))

        command = Path(recipe.compiler.path).name if isinstance(recipe.compiler, Gcc) else "clang"
        clang, gcc = flags_for(BundledClang()), flags_for(Gcc("", "", ""))
        llvm = tuple(flag for flag in clang if flag.startswith("-mllvm"))
        clang = tuple(flag for flag in clang if flag not in llvm)
        return cls(recipe.compiler.version, recipe.flags, command, clang, gcc, shaping, (), llvm, recipe.own_flags)

    def own_and_implied(self, flags: tuple[str, ...]) -> tuple[str, ...]:
        """Of `clang_flags` or `gcc_flags`."""
        return flags[flags.index(self.shaping_flags[0]) + len(self.shaping_flags) :]

    @staticmethod
    def for_shell(flags: tuple[str, ...]) -> str:
        """Also for Make, as a user's flag can hold none of the characters that Make reads."""
        return shlex.join(flags)

    @staticmethod
    def for_cmake(flags: tuple[str, ...]) -> str:
        return " ".join(flag if shlex.quote(flag) == flag else f"[[{flag}]]" for flag in flags)
