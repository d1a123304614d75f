"""Which kernels each field has for each back end, and the C files that hold them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cyclescout.families.curves.fields.moduli import FIELD, P25519, PRIMES, Modulus
from scripts.kernels.core.choices import Choices
from scripts.kernels.core.compiling import Kernel
from scripts.kernels.core.emitting import GENERATED, as_c
from scripts.kernels.core.program import Function
from scripts.kernels.curves.arithmetic import FIELDS, block_kernel_name
from scripts.kernels.curves.conventions import Convention, InAccumulator, InMemory
from scripts.kernels.curves.formulas import CURVE_25519, JACOBIAN
from scripts.kernels.curves.portable import codes_header, steps_header
from scripts.kernels.curves.routines import Callee, RoutineWriter, single_step
from scripts.kernels.machines.arm import LOW_REGISTERS
from scripts.kernels.machines.riscv import Rv32
from scripts.kernels.machines.thumb1 import Thumb1
from scripts.kernels.machines.thumb2 import Thumb2, Umaal, UmaalWithFpu, UmaalWithoutR9
from scripts.kernels.machines.words import WordMachine
from scripts.kernels.numbers.halves import block_product, block_square

Compiler = Callable[[Kernel[WordMachine]], Function]
_PRODUCTS = ("multiply", "square")
_UMAAL_HEADER = "umaal_routines.h"
_BOTH_UMAAL_VARIANTS = """#define ROUTINE(name) cs_{stem}_##name
#define PRODUCTS "csi_{stem}"
#include "{header}"

#undef ROUTINE
#define ROUTINE(name) cs_{stem}_fpu_##name
#ifndef CYCLESCOUT_RESERVED_R9
#undef PRODUCTS
#define PRODUCTS "csi_{stem}_fpu"
#endif
#include "{header}"
"""


@dataclass(frozen=True)
class _BackEnd:
    name: str
    machine_type: type[WordMachine]

    @property
    def condition(self) -> str:
        return f"CS_ASSEMBLY_FOR_{self.name.upper()}"

    def convention(self, count: int) -> Convention:
        if self.machine_type is Rv32:
            return InAccumulator(Rv32.registers[:count], "t5", "t6")
        if self.machine_type.has_umaal and count == len(LOW_REGISTERS):
            return InAccumulator(LOW_REGISTERS, "ip", "r8")
        return InMemory(self.machine_type.argument_registers)


_BACK_ENDS = (
    _BackEnd("thumb", Thumb1),
    _BackEnd("thumb2", Thumb2),
    _BackEnd("umaal", UmaalWithoutR9),
    _BackEnd("rv32", Rv32),
)


def _kernel_text(function: Function, attributes: str = "CS_ASSEMBLY") -> str:
    return f"/* {function.cycles} cycles of its own. */\n" + as_c(function, f"{attributes} void {function.name}(void)")


def _block_kernels(back_end: _BackEnd, compile_kernel: Compiler) -> list[Function]:
    machine_type = back_end.machine_type
    blocks = () if machine_type.multiplies_long else ((2, block_product), (1, block_square))
    return [
        compile_kernel(Kernel(block_kernel_name(machine_type, count), machine_type, block)) for count, block in blocks
    ]


class _FieldFiles:
    """Those of one field for one back end."""

    def __init__(self, modulus: Modulus, back_end: _BackEnd, compile_kernel: Compiler) -> None:
        self._modulus, self._back_end, self._compile = modulus, back_end, compile_kernel
        self._field = FIELDS[modulus.name]
        self._convention = back_end.convention(self._field.count)
        self._stem = f"{modulus.name}_{back_end.name}"
        self._linear = ("add", "subtract", "add_a24" if modulus is P25519 else "halve")
        self._formulas = {formula.name: formula for formula in (CURVE_25519 if modulus is P25519 else JACOBIAN)}
        self._with_products = (*_PRODUCTS, "square_times", *self._formulas)
        self._blocks = _block_kernels(back_end, compile_kernel)
        self._callees: dict[str, Callee] = {}

    def texts(self) -> Iterator[tuple[Path, str]]:
        back_end, folder, stem = self._back_end, self._modulus.folder, self._stem
        formulas = (self._convention.actions(formula.steps) for formula in self._formulas.values())
        called = (action for steps in formulas for step in steps for action in step if isinstance(action, str))
        linear = [operation for operation in dict.fromkeys((*self._linear, *called)) if operation not in _PRODUCTS]
        parts = [f'/* {GENERATED} */\n#include "field/twin.h"\n\n#ifdef {back_end.condition}']
        parts += [f'#include "field/{back_end.name}_blocks.h"\n'] if self._blocks else []
        parts += self._kernels(stem, back_end.machine_type, linear)
        parts += (self._routine(f"cs_{stem}_{operation}", operation) for operation in self._linear)
        twins = [*self._twins(stem, (*self._linear, *self._with_products))]
        if back_end.machine_type.has_umaal:
            parts += self._umaal_products()
            parts.append(_BOTH_UMAAL_VARIANTS.format(stem=stem, header=f"{folder.name}/{_UMAAL_HEADER}"))
            twins += self._twins(f"{stem}_fpu", self._with_products)
            routines = (self._routine(f"ROUTINE({operation})", operation) for operation in self._with_products)
            yield folder.path / _UMAAL_HEADER, "\n".join((f"/* {GENERATED} umaal.c includes it twice. */\n", *routines))
        else:
            parts += self._kernels(stem, back_end.machine_type, _PRODUCTS)
            parts += (self._routine(f"cs_{stem}_{operation}", operation) for operation in self._with_products)
        yield folder.path / f"{back_end.name}.c", "\n".join((*parts, "#else", *twins, "#endif\n"))

    def _umaal_products(self) -> Iterator[str]:
        """Only products use r9 or the FPU. Where r9 is reserved, both variants take products that use neither."""
        yield "#ifdef CYCLESCOUT_RESERVED_R9"
        yield from self._kernels(self._stem, UmaalWithoutR9, _PRODUCTS)
        yield "#else"
        yield from self._kernels(self._stem, Umaal, _PRODUCTS)
        yield from self._kernels(f"{self._stem}_fpu", UmaalWithFpu, _PRODUCTS)
        yield "#endif\n"
        self._callees |= {name: Callee(f'" PRODUCTS "_{name}', frozenset(Umaal.registers)) for name in _PRODUCTS}

    def _kernels(self, stem: str, machine_type: type[WordMachine], operations: Sequence[str]) -> Iterator[str]:
        for operation in operations:
            describe = partial(self._convention.describe, self._field, operation)
            function = self._compile(Kernel(f"csi_{stem}_{operation}", machine_type, describe))
            below = (block.registers for block in self._blocks if operation in _PRODUCTS)
            self._callees[operation] = Callee(function.name, function.registers.union(*below))
            yield _kernel_text(function)

    def _routine(self, name: str, operation: str) -> str:
        machine = self._back_end.machine_type(Choices({}))
        writer = RoutineWriter(machine, self._convention, self._field.count, self._callees)
        if operation == "square_times":
            return as_c(writer.repeated_square(name), f"CS_ASSEMBLY FIELD_REPEAT({name})")
        formula = self._formulas.get(operation) or single_step(operation)
        return as_c(writer.formula(name, formula), f"CS_ASSEMBLY FIELD_OP({name})")

    def _twins(self, stem: str, operations: Sequence[str]) -> Iterator[str]:
        twin = "csi_p25519_twin" if self._modulus is P25519 else "csi_montgomery_twin"
        for operation in operations:
            if operation == "square_times":
                yield f"FIELD_REPEATED_TWIN(cs_{stem}_{operation}, {twin}_multiply)"
            else:
                yield f"FIELD_TWIN(cs_{stem}_{operation}, {twin}_{operation})"


def files(compile_kernel: Compiler) -> Iterator[tuple[Path, str]]:
    yield FIELD.path / "jacobian_steps.h", steps_header(JACOBIAN, "MOST_WORDS")
    yield FIELD.path / "jacobian_codes.h", codes_header(JACOBIAN)
    yield P25519.folder.path / "steps.h", steps_header(CURVE_25519, "CS_25519_MAX_WORDS")
    for back_end in _BACK_ENDS:
        if blocks := _block_kernels(back_end, compile_kernel):
            head = f"/* {GENERATED} Every field's file has these, and the linker keeps one copy. */\n"
            texts = (_kernel_text(block, "CS_ASSEMBLY __attribute__((weak))") for block in blocks)
            yield FIELD.path / f"{back_end.name}_blocks.h", "\n".join((head, *texts))
        for modulus in PRIMES:
            yield from _FieldFiles(modulus, back_end, compile_kernel).texts()
