"""The user's own compiler flags. They come from the command line or the environment, and never from a request."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.errors import BuildError, InputError
from cyclescout.native.isa import InstructionSet
from cyclescout.native.toolchain.cross import Compiler

FLAGS_VARIABLES = {"arm": "CYCLESCOUT_CFLAGS_ARM", "riscv": "CYCLESCOUT_CFLAGS_RISCV"}
MAX_CHARACTERS = 4096
RESERVED_R9 = "-DCYCLESCOUT_RESERVED_R9"

_REFUSALS = (
    (r""".*[^\w=+,./:@^ "'()*-]""", "has a character that Make or CMake would misread"),
    (r"-[DU]$|--param$|-mllvm$", "must be joined to its value, as in -DNAME or --param=NAME=VALUE"),
    (r"-flto", "would merge the routines that are timed apart. Leave it out here, and add it when you build"),
    (r"-W[alp],|-f(pass-)?plugin|-fmodule|-fdump|-fprofile|-fopt-info|-fsyntax-only|-f[\w-]+=.*/", "is not supported"),
    (
        r"(?!-[OfmDUgW]|-std=|--param=|-pedantic|-pipe$|-w$)",
        "does not shape the code. Give only flags that begin with -O, -f, -m, -D, -U, -g, -W, -std= or --param=",
    ),
)
_TRIAL = """
_Static_assert(sizeof(void *) == {word_bytes}, "the flags change the width of the target's registers");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the target is little-endian");
#if defined(__arm__) && !defined(__thumb__)
#error "the target runs only Thumb code"
#endif
int trial(int x) {{ return x + 1; }}
"""

_chosen: ContextVar[tuple[str, ...] | None] = ContextVar("own_flags", default=None)


def parse_flags(text: str, source: str) -> tuple[str, ...]:
    """Split as a shell would. `source` names the option or the variable in an error."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{source} is longer than {MAX_CHARACTERS:,} characters.")
    try:
        return _checked(shlex.split(text), source)
    except ValueError as error:
        raise InputError(f"Cannot read {source}: {str(error).lower()}.") from None


def _checked(flags: Sequence[str], source: str) -> tuple[str, ...]:
    for flag in flags:
        for pattern, cause in _REFUSALS:
            if re.match(pattern, flag, re.ASCII | re.DOTALL):
                raise InputError(f"{source}: {flag[:60]!r} {cause}.")
    return tuple(flags)


def own_flags(isa: InstructionSet) -> tuple[str, ...]:
    if (chosen := _chosen.get()) is not None:
        return chosen
    variable = FLAGS_VARIABLES[isa.family]
    return parse_flags(os.environ.get(variable, ""), variable)


@contextmanager
def using_flags(flags: tuple[str, ...] | None) -> Iterator[None]:
    """For the builds of this thread and of its `parallel_map`, in place of the environment's."""
    token = _chosen.set(flags)
    try:
        yield
    finally:
        _chosen.reset(token)


@contextmanager
def using_recorded_flags(recorded: Sequence[str]) -> Iterator[None]:
    """Those of a stored result, if it has any, unless the command line gave others."""
    chosen = _chosen.get()
    with using_flags(_checked(recorded, "The result's flags") if chosen is None and recorded else chosen):
        yield


def completed(compiler: Compiler, isa: InstructionSet, flags: tuple[str, ...]) -> tuple[str, ...]:
    """With what they and the core imply for this library."""
    implied = []
    if {"-mfloat-abi=hard", "-mfloat-abi=softfp"} & {*isa.compiler_flags, *flags}:
        # Or secrets get spilled to the FPU's registers, which nothing wipes.
        implied.append(compiler.without_fpu_flag)
    if "-ffixed-r9" in flags:
        implied.append(RESERVED_R9)
    return (*flags, *implied)


@cache
def require_accepted(compiler: Compiler, isa: InstructionSet, flags: tuple[str, ...]) -> None:
    with TemporaryDirectory() as scratch:
        Path(scratch, "trial.c").write_text(_TRIAL.format(word_bytes=isa.word_bytes))
        arguments = (*compiler.core_flags(isa), *completed(compiler, isa, flags), "-w", "-c", "trial.c")
        try:
            compiler.compile(*arguments, folder=Path(scratch), is_c=True)
        except BuildError as error:
            causes = re.findall(r"error: (.+)", str(error)) or [str(error)]
            raise InputError(
                f"{compiler.version} cannot build for {isa.name} with the flags {shlex.join(flags)}: {causes[0]}"
            ) from None
