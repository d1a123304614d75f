"""The Cortex-M3, and with UMAAL the M4, M33 and M7. The cycles are those of the M3 and M4."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.program import (
    WORD_BYTES,
    WORD_MAX,
    Constant,
    Form,
    Home,
    Instruction,
    Kind,
    Memory,
    Operation,
    Park,
    StackAddress,
    Value,
)
from scripts.kernels.machines.arm import BYTE_MAX, LOGIC, LOW_REGISTERS, SHIFTS, Arm, listed, stack_step
from scripts.kernels.machines.words import Carry, Logic, Shift, logic_bound, shift_bound

_KEPT_BY_C = ("r4", "r5", "r6", "r7", "r8", "r9", "r10", "r11")
_LOW = frozenset(LOW_REGISTERS)


def _all_low(registers: Sequence[str]) -> bool:
    return _LOW.issuperset(registers)


def _low_and_in_place(registers: Sequence[str]) -> bool:
    return _all_low(registers) and registers[0] == registers[1]


def _low_and_in_either_place(registers: Sequence[str]) -> bool:
    return _all_low(registers) and registers[0] in registers[1:]


def _is_immediate(number: int) -> bool:
    return number == WORD_MAX or number <= BYTE_MAX * (number & -number)


def _access(mnemonic: str, place: Memory, cycles: int, kind: Kind) -> Form:
    reach = 32 * place.size_bytes if place.pointer else 1024
    text = f"{mnemonic} {{0}}, [{'{1}' if place.pointer else 'sp'}, #{place.offset}]"
    return Form(text, cycles, kind, _all_low if place.offset < reach else None)


class Thumb2(Arm):
    """Only additions and subtractions change the carry flag.

    The M3's long multiplications end early on small operands, so this uses none. It never uses r9 either.
    """

    registers: ClassVar[tuple[str, ...]] = (*LOW_REGISTERS, "r8", "r10", "r11", "ip", "lr")
    overlaps_loads = True

    def swap_forms(self) -> Sequence[Form]:
        return Form("eor {0}, {0}, {1}"), Form("eor {1}, {1}, {0}"), Form("eor {0}, {0}, {1}")

    def fetch_form(self, home: Home) -> Form:
        match home:
            case Constant(number) if number <= BYTE_MAX:
                return Form(f"movs {{0}}, #{number}", is_narrow=_all_low)
            case Constant(number) if _is_immediate(number):
                return Form(f"mov {{0}}, #{number:#x}")
            case Constant(number) if _is_immediate(WORD_MAX - number):
                return Form(f"mvn {{0}}, #{WORD_MAX - number:#x}")
            case Constant(number) if number >> 16:
                return Form(f"movw {{0}}, #{number & 0xFFFF:#x}; movt {{0}}, #{number >> 16:#x}", 2)
            case Constant(number):
                return Form(f"movw {{0}}, #{number:#x}")
            case StackAddress(offset):
                return Form(f"add {{0}}, sp, #{offset}", is_narrow=_all_low)
            case Park(register):
                return Form(f"vmov {{0}}, {register}", preamble="CS_WITH_FPU")
            case Memory():
                return _access("ldr" if home.size_bytes == WORD_BYTES else "ldrh", home, 2, Kind.LOAD)

    def save_form(self, place: Memory | Park) -> Form:
        return (
            Form(f"vmov {place.register}, {{0}}") if isinstance(place, Park) else _access("str", place, 1, Kind.STORE)
        )

    def call_form(self, function: str) -> Form:
        return Form(f"bl {function}", 2, Kind.JUMP)

    def advance_form(self, offset: int) -> Form:
        return Form(f"add.w {{0}}, {{0}}, #{offset}")

    def count_down_forms(self) -> tuple[Form, Form]:
        return Form("subs.w {0}, {0}, #1"), Form("bne.w 1b", 2, Kind.JUMP)

    def frame(
        self, size_bytes: int, kept: frozenset[str]
    ) -> tuple[list[Instruction[str]], list[Instruction[str]], int]:
        start, end = stack_step("sub", size_bytes), stack_step("add", size_bytes)
        if not kept:
            return start, [*end, Instruction(self.returns)], size_bytes
        names = [name for name in _KEPT_BY_C if name in kept]
        push, pop = (listed((*names, last)).replace("r9, ", '" CS_R9_AND "') for last in ("lr", "pc"))
        start.insert(0, Instruction(Form(f"push.w {push}", 2 + len(names))))
        end.append(Instruction(Form(f"pop.w {pop}", 5 + len(names), Kind.JUMP)))
        return start, end, size_bytes + WORD_BYTES * (1 + len(names))

    def _flag_setting(self, mnemonic: str, a: Value, b: Value, bound: int) -> tuple[Value, Carry]:
        self._sets_flag()
        mnemonic, b = self._with_smaller_constant(mnemonic, b)
        if b.constant is not None and _is_immediate(b.constant):
            suffix = "s.w" if mnemonic in ("add", "sub") else "s"
            return self.emit(Form(f"{mnemonic}{suffix} {{0}}, {{1}}, #{b.constant}"), a, bound=bound), Carry()
        is_narrow = {"adc": _low_and_in_either_place, "sbc": _low_and_in_place}.get(mnemonic, _all_low)
        return self.emit(Form(mnemonic + "s {0}, {1}, {2}", is_narrow=is_narrow), a, b, bound=bound), Carry()

    def _add(self, a: Value, b: Value, carry: Carry | None, bound: int, keeps_carry: bool) -> tuple[Value, Carry]:
        if self._unused_carries and not carry and not keeps_carry:
            return self._plain("add.w", a, b, bound), Carry()
        return self._flag_setting("adc" if carry else "add", a, b, bound)

    def _subtract(self, a: Value, b: Value, borrow: Carry | None, keeps_borrow: bool) -> tuple[Value, Carry]:
        if borrow and a is b:
            return self.emit(Form("sbc {0}, {0}, {0}")), Carry()
        return self._flag_setting("sbc" if borrow else "sub", a, b, WORD_MAX)

    def _plain(self, mnemonic: str, a: Value, b: Value, bound: int = WORD_MAX) -> Value:
        if b.constant is not None and _is_immediate(b.constant):
            return self.emit(Form(f"{mnemonic} {{0}}, {{1}}, #{b.constant:#x}"), a, bound=bound)
        return self.emit(Form(mnemonic + " {0}, {1}, {2}"), a, b, bound=bound)

    def _logic(self, operation: Logic, a: Value, b: Value) -> Value:
        return self._plain(LOGIC[operation], a, b)

    def _shift(self, direction: Shift, a: Value, bits: int) -> Value:
        return self.emit(Form(f"{SHIFTS[direction]} {{0}}, {{1}}, #{bits}"), a)

    def logic_shifted(self, operation: Logic, a: Value, direction: Shift, b: Value, bits: int) -> Value:
        shifted = shift_bound(direction, b.bound, bits)
        form = Form(f"{LOGIC[operation]} {{0}}, {{1}}, {{2}}, {SHIFTS[direction]} #{bits}")
        return self.emit(form, a, b, bound=logic_bound(operation, a.bound, shifted))

    def low_bits(self, a: Value, bits: int) -> Value:
        return self.emit(Form(f"ubfx {{0}}, {{1}}, #0, #{bits}"), a, bound=(1 << bits) - 1)

    def halved(self, words: Sequence[Value], carry: Carry | None) -> list[Value]:
        assert carry
        self._use(carry)
        return [self.emit(Form("rrxs {0}, {1}"), word) for word in reversed(words)][::-1]

    def invert(self, a: Value) -> Value:
        return self.emit(Form("mvn {0}, {1}"), a)

    def multiply_low(self, a: Value, b: Value) -> Value:
        return self.emit(Form("mul {0}, {1}, {2}"), a, b, bound=a.bound * b.bound)


class UmaalWithoutR9(Thumb2):
    multiplies_long = has_umaal = True

    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self._high_words: list[Value] = []

    def _multiply_add(self, x: Value, y: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        results = Value(), Value()
        if addends:
            # A carry stays in its register, and so does each word of a row.
            first, second = sorted((*addends, self.zero)[:2], key=lambda word: (word in self._high_words, -word.bound))
            if self.choices.detail(f"tie {len(self._high_words)}"):
                first, second = second, first
            self.append(Operation(Form("umaal {0}, {1}, {4}, {5}"), results, (first, second, x, y), tied=2))
        else:
            self.append(Operation(Form("umull {0}, {1}, {2}, {3}"), results, (x, y)))
        self._high_words.append(results[1])
        return results

    def selector(self, mask: Value) -> Callable[[Value, Value], Value]:
        self.emit(Form("uadd8 {0}, {1}, {1}"), mask)
        return lambda a, b: self.emit(Form("sel {0}, {1}, {2}"), a, b)


class Umaal(UmaalWithoutR9):
    registers = (*LOW_REGISTERS, "r8", "r9", "r10", "r11", "ip", "lr")


class UmaalWithFpu(Umaal):
    parks = tuple(f"s{number}" for number in range(16))
