"""The generated headers of `kernels/`. Each has its kernel's routines in assembly, or else nothing."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from cyclescout.families.bignum.builds import MODERN
from scripts.kernels.bignum import riscv, thumb, umaal, umaal_rows
from scripts.kernels.bignum.halving import Compiler, Halving, Writer
from scripts.kernels.bignum.umaal_rows import STREAM, STREAMED, WITH_FPU, WITHOUT_FPU
from scripts.kernels.core.emitting import GENERATED, as_c
from scripts.kernels.core.program import Function

_FOLDER = next(folder.path for folder in MODERN.folders if folder.name == "kernels")
_ROUTINES = ("block_product", "block_square", "block_reduce", "montgomery_product", "montgomery_square")
_ROUTINES_OF_SOME = ("accumulate", "select")


def _text(function: Function, preamble: str = "", attributes: str = "CS_ASSEMBLY") -> str:
    routine = next((name for name in (*_ROUTINES, *_ROUTINES_OF_SOME) if function.name.endswith(name)), "")
    is_internal = function.name.startswith("csi_")
    head = (
        f"void {function.name}(void)"
        if is_internal
        else f"CS_BLOCK_{routine.removeprefix('block_').upper()}({function.name})"
    )
    opening = f"CS_ASSEMBLY_BODY({function.name}, {function.frame_bytes},"
    return as_c(function, f"{attributes} {head}").replace(opening, f"{opening} {preamble}".rstrip())


def _header(name: str, condition: str, parts: Iterable[str]) -> tuple[Path, str]:
    head = f'/* {GENERATED} */\n#include "kernels/block.h"\n\n#ifdef {condition}\n#define CS_BLOCKS_IN_ASSEMBLY\n'
    return _FOLDER / f"blocks_{name}.h", "\n".join((head, *parts, "#endif\n"))


def _by_halving(
    name: str, writer: type[Writer], linear: Iterable[Callable[[str], Function]], compile_kernel: Compiler
) -> tuple[Path, str]:
    stem = f"{name}32_r32u32"
    halving = Halving(writer, stem, compile_kernel)
    others = (describe(f"cs_{stem}_{describe.__name__}") for describe in linear)
    condition = "CS_ASSEMBLY_FOR_THUMB" if name == "thumb" else "CS_ASSEMBLY_FOR_RV32"
    return _header(name, condition, map(_text, (*halving.kernels, *halving.routines, *others)))


def _umaal_kernels() -> tuple[Path, str]:
    head = f"/* {GENERATED} Two kernels' files have these, and the linker keeps one copy. */\n"
    alias = f'#ifdef CYCLESCOUT_RESERVED_R9\n#define CS_STREAM "sp, #{STREAMED}+"\n'
    alias += '#else\n#define CS_STREAM "r9, #"\n#endif\n'
    kernels = (
        umaal_rows.product(umaal.PRODUCT_KERNEL),
        umaal_rows.square("csi_umaal_block_square", WITHOUT_FPU),
        umaal_rows.reduction("csi_umaal_block_reduce", WITHOUT_FPU),
    )
    texts = (_text(kernel, attributes="CS_ASSEMBLY __attribute__((weak))") for kernel in kernels)
    return _FOLDER / "blocks_umaal_rows.h", "\n".join((head, alias, *texts)).replace(f"[{STREAM}, #", '[" CS_STREAM "')


def _with_umaal(name: str, *, uses_fpu: bool) -> tuple[Path, str]:
    prefix, kernels = f"cs_{name}32_r32u32", f"csi_{name}_block"
    parts = ['#include "kernels/blocks_umaal_rows.h"\n', "#ifdef CYCLESCOUT_RESERVED_R9"]
    parts += [*map(_text, umaal.Routines(prefix, "csi_umaal_block", may_use_r9=False)), "#else"]
    routines = umaal.Routines(prefix, kernels, uses_fpu=uses_fpu)
    if uses_fpu:
        own = umaal_rows.square(f"{kernels}_square", WITH_FPU), umaal_rows.reduction(f"{kernels}_reduce", WITH_FPU)
        parts += [*(_text(function, "CS_WITH_FPU") for function in (*own, *routines)), "#endif\n"]
    else:
        parts += [*map(_text, routines), "#endif\n", _text(umaal.select(f"{prefix}_select"))]
    return _header(name, "CS_ASSEMBLY_FOR_UMAAL", (*parts, _text(umaal.accumulate(f"{prefix}_accumulate"))))


def files(compile_kernel: Compiler) -> Iterator[tuple[Path, str]]:
    yield _umaal_kernels()
    yield _with_umaal("umaal", uses_fpu=False)
    yield _with_umaal("fpu", uses_fpu=True)
    yield _by_halving("thumb", thumb.ThumbWriter, [thumb.accumulate], compile_kernel)
    yield _by_halving("riscv", riscv.RiscvWriter, [riscv.accumulate, riscv.select], compile_kernel)
