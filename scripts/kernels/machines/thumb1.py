"""The Cortex-M0 and M0+. Eight registers compute, and a product has 32 bits. It never uses r9."""

from collections.abc import Sequence

from scripts.kernels.core.program import (
    WORD_BYTES,
    WORD_MAX,
    Constant,
    Form,
    Home,
    Instruction,
    Kind,
    Memory,
    Park,
    StackAddress,
    Value,
)
from scripts.kernels.machines.arm import BYTE_MAX, LOGIC, LOW_REGISTERS, SHIFTS, Arm, listed, stack_step
from scripts.kernels.machines.words import HALF_BITS, Carry, Logic, Shift

_LARGEST_SHORT_IMMEDIATE = 7


class Thumb1(Arm):
    """Logic, multiplication and the move of a constant leave the carry flag alone. Shifts do not."""

    registers = LOW_REGISTERS
    parks = ("ip", "r8", "r10", "r11", "lr")

    def swap_forms(self) -> Sequence[Form]:
        return Form("eors {0}, {1}"), Form("eors {1}, {0}"), Form("eors {0}, {1}")

    def fetch_form(self, home: Home) -> Form:
        match home:
            case Constant(number) if number <= BYTE_MAX:
                return Form(f"movs {{0}}, #{number}")
            case Constant(number):
                return Form(f"movs {{0}}, #{WORD_MAX - number}; mvns {{0}}, {{0}}", 2)
            case StackAddress(offset):
                return Form(f"add {{0}}, sp, #{offset}")
            case Park(register):
                return Form(f"mov {{0}}, {register}")
            case Memory(pointer, offset, size_bytes):
                mnemonic = "ldr" if size_bytes == WORD_BYTES else "ldrh"
                return Form(f"{mnemonic} {{0}}, [{'{1}' if pointer else 'sp'}, #{offset}]", 2, Kind.LOAD)

    def save_form(self, place: Memory | Park) -> Form:
        if isinstance(place, Park):
            return Form(f"mov {place.register}, {{0}}")
        return Form(f"str {{0}}, [{'{1}' if place.pointer else 'sp'}, #{place.offset}]", 2, Kind.STORE)

    def call_form(self, function: str) -> Form:
        return Form(f"bl {function}", 3, Kind.JUMP)

    def advance_form(self, offset: int) -> Form:
        return Form(f"adds {{0}}, #{offset}")

    def count_down_forms(self) -> tuple[Form, Form]:
        return Form("subs {0}, #1"), Form("bne 1b", 2, Kind.JUMP)

    def frame(
        self, size_bytes: int, kept: frozenset[str]
    ) -> tuple[list[Instruction[str]], list[Instruction[str]], int]:
        start, end = stack_step("sub", size_bytes), stack_step("add", size_bytes)
        if not kept:
            return start, [*end, Instruction(self.returns)], size_bytes
        high = [name for name in ("r8", "r10", "r11") if name in kept]
        carriers = LOW_REGISTERS[4 : 4 + len(high)]
        low = [name for name in LOW_REGISTERS[4:] if name in kept or name in carriers]
        saving = [Form(f"push {listed((*low, 'lr'))}", 2 + len(low))]
        restoring = []
        if high:
            saving += [Form(f"mov {carrier}, {name}") for carrier, name in zip(carriers, high, strict=True)]
            saving.append(Form(f"push {listed(carriers)}", 1 + len(high)))
            restoring.append(Form(f"pop {listed(carriers)}", 1 + len(high)))
            restoring += [Form(f"mov {name}, {carrier}") for carrier, name in zip(carriers, high, strict=True)]
        restoring.append(Form(f"pop {listed((*low, 'pc'))}", 4 + len(low), Kind.JUMP))
        frame_bytes = size_bytes + WORD_BYTES * (1 + len(low) + len(high))
        return [*map(Instruction[str], saving), *start], [*end, *map(Instruction[str], restoring)], frame_bytes

    def constant(self, number: int) -> Value:
        """One that takes a shift is made now, since making it again later could lose a carry."""
        if min(number, WORD_MAX - number) <= BYTE_MAX or number in self._constants:
            return super().constant(number)
        zeros = (number & -number).bit_length() - 1
        if zeros >= 8:
            made = self.shift("left", self.constant(number >> zeros), zeros)
        else:
            made = self.add_small(self.constant(number & ~BYTE_MAX), self.constant(number & BYTE_MAX))
        self._constants[number] = made
        return made

    def _flag_setting(self, mnemonic: str, a: Value, b: Value, bound: int) -> tuple[Value, Carry]:
        self._sets_flag()
        mnemonic, b = self._with_smaller_constant(mnemonic, b)
        if mnemonic in ("adc", "sbc"):
            form, commutes = Form(mnemonic + "s {0}, {2}"), mnemonic == "adc"
            return self.emit(form, a, b, bound=bound, tied=1, commutes=commutes), Carry()
        if b.constant is None:
            return self.emit(Form(mnemonic + "s {0}, {1}, {2}"), a, b, bound=bound), Carry()
        if b.constant <= _LARGEST_SHORT_IMMEDIATE:
            return self.emit(Form(f"{mnemonic}s {{0}}, {{1}}, #{b.constant}"), a, bound=bound), Carry()
        return self.emit(Form(f"{mnemonic}s {{0}}, #{b.constant}"), a, bound=bound, tied=1), Carry()

    def _add(self, a: Value, b: Value, carry: Carry | None, bound: int, keeps_carry: bool) -> tuple[Value, Carry]:
        if self._unused_carries and not carry and not keeps_carry:
            return self.emit(Form("add {0}, {2}"), a, b, bound=bound, tied=1, commutes=True), Carry()
        if carry and a is b:
            return self.emit(Form("adcs {0}, {0}"), a, bound=bound, tied=1), Carry()
        return self._flag_setting("adc" if carry else "add", a, b, bound)

    def _subtract(self, a: Value, b: Value, borrow: Carry | None, keeps_borrow: bool) -> tuple[Value, Carry]:
        if borrow and a is b:
            return self.emit(Form("sbcs {0}, {0}")), Carry()
        return self._flag_setting("sbc" if borrow else "sub", a, b, WORD_MAX)

    def _logic(self, operation: Logic, a: Value, b: Value) -> Value:
        return self.emit(Form(LOGIC[operation] + "s {0}, {2}"), a, b, tied=1, commutes=True)

    def _shift(self, direction: Shift, a: Value, bits: int) -> Value:
        self._sets_flag()
        return self.emit(Form(f"{SHIFTS[direction]}s {{0}}, {{1}}, #{bits}"), a)

    def low_bits(self, a: Value, bits: int) -> Value:
        if bits == HALF_BITS:
            return self.emit(Form("uxth {0}, {1}"), a, bound=(1 << bits) - 1)
        return super().low_bits(a, bits)

    def invert(self, a: Value) -> Value:
        return self.emit(Form("mvns {0}, {1}"), a)

    def multiply_low(self, a: Value, b: Value) -> Value:
        return self.emit(Form("muls {0}, {2}"), a, b, bound=a.bound * b.bound, tied=1, commutes=True)
