"""RV32IM, which has no flags: a comparison finds each carry. The cycles are those of the small Ibex."""

from collections.abc import Sequence

from scripts.kernels.core.program import (
    WORD_BITS,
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
from scripts.kernels.machines.words import Carry, Logic, Shift, WordMachine

_ARGUMENTS = tuple(f"a{number}" for number in range(8))
_KEPT_BY_C = tuple(f"s{number}" for number in range(12))
_STACK_ALIGNMENT = 16
_IMMEDIATES = range(-2048, 2048)
_WITH_IMMEDIATE = {"add": "addi", "sltu": "sltiu", "and": "andi", "or": "ori", "xor": "xori"}


def _signed(number: int) -> int:
    return number - (number >> WORD_BITS - 1 << WORD_BITS)


class Rv32(WordMachine):
    registers = (*_ARGUMENTS, *(f"t{number}" for number in range(7)), *_KEPT_BY_C, "ra")
    argument_registers = _ARGUMENTS
    link_register = "ra"
    has_carry_flag = False
    multiplies_long = True

    def move_form(self) -> Form:
        return Form("mv {0}, {1}")

    def swap_forms(self) -> Sequence[Form]:
        return Form("xor {0}, {0}, {1}"), Form("xor {1}, {1}, {0}"), Form("xor {0}, {0}, {1}")

    def fetch_form(self, home: Home) -> Form:
        if isinstance(home, Constant):
            return Form(f"li {{0}}, {_signed(home.number)}", 1 if _signed(home.number) in _IMMEDIATES else 2)
        if isinstance(home, StackAddress):
            return Form(f"addi {{0}}, sp, {home.offset}")
        assert isinstance(home, Memory)
        mnemonic = "lw" if home.size_bytes == WORD_BYTES else "lhu"
        return Form(f"{mnemonic} {{0}}, {home.offset}({'{1}' if home.pointer else 'sp'})", 2, Kind.LOAD)

    def save_form(self, place: Memory | Park) -> Form:
        assert isinstance(place, Memory)
        return Form(f"sw {{0}}, {place.offset}({'{1}' if place.pointer else 'sp'})", 2, Kind.STORE)

    def call_form(self, function: str) -> Form:
        return Form(f"call {function}", 2, Kind.JUMP)

    def advance_form(self, offset: int) -> Form:
        return Form(f"addi {{0}}, {{0}}, {offset}")

    def count_down_forms(self) -> tuple[Form, Form]:
        return Form("addi {0}, {0}, -1"), Form("bnez {0}, 1b", 3, Kind.JUMP)

    def frame(
        self, size_bytes: int, kept: frozenset[str]
    ) -> tuple[list[Instruction[str]], list[Instruction[str]], int]:
        names = [name for name in (*_KEPT_BY_C, "ra") if name in kept]
        places = {name: Memory(None, size_bytes + WORD_BYTES * index) for index, name in enumerate(names)}
        frame_bytes = -(-(size_bytes + WORD_BYTES * len(names)) // _STACK_ALIGNMENT) * _STACK_ALIGNMENT
        start = [Instruction(self.save_form(place), (), (name,)) for name, place in places.items()]
        end = [Instruction(self.fetch_form(place), (name,)) for name, place in places.items()]
        if frame_bytes:
            start.insert(0, Instruction(Form(f"addi sp, sp, -{frame_bytes}")))
            end.append(Instruction(Form(f"addi sp, sp, {frame_bytes}")))
        return start, [*end, Instruction(Form("ret", 2, Kind.JUMP))], frame_bytes

    def _binary(self, mnemonic: str, a: Value, b: Value, bound: int = WORD_MAX) -> Value:
        if b.constant is not None and mnemonic == "sub":
            mnemonic, b = "add", self.constant(-b.constant & WORD_MAX)
        if b.constant is not None and _signed(b.constant) in _IMMEDIATES:
            return self.emit(Form(f"{_WITH_IMMEDIATE[mnemonic]} {{0}}, {{1}}, {_signed(b.constant)}"), a, bound=bound)
        if a is self.zero:
            return self.emit(Form(mnemonic + " {0}, zero, {1}"), b, bound=bound)
        return self.emit(Form(mnemonic + " {0}, {1}, {2}"), a, b, bound=bound)

    def _either(self, bits: Sequence[Value]) -> Carry:
        return Carry(self._binary("or", bits[0], bits[1], 1) if len(bits) == 2 else next(iter(bits), None))

    def _add(self, a: Value, b: Value, carry: Carry | None, bound: int, keeps_carry: bool) -> tuple[Value, Carry]:
        incoming = [carry.word] if carry and carry.word else []
        if a is b and a is not self.zero:
            doubled = self.shift("left", a, 1)
            total = self._binary("or", doubled, incoming[0], bound) if incoming else doubled
            return total, Carry(self.shift("right", a, WORD_BITS - 1) if keeps_carry else None)
        total, *terms = *incoming, *(term for term in (b, a) if term is not self.zero)
        bits = []
        for term in terms:
            total, term = (term, total) if total.constant is not None else (total, term)
            may_carry = total.bound + term.bound > WORD_MAX
            total = self._binary("add", total, term, total.bound + term.bound)
            if may_carry and keeps_carry:
                bits.append(self._binary("sltu", total, term, 1))
        return total, self._either(bits)

    def _subtract(self, a: Value, b: Value, borrow: Carry | None, keeps_borrow: bool) -> tuple[Value, Carry]:
        bits = []
        for term in (b, borrow.word if borrow else None):
            if term and term is not self.zero:
                if keeps_borrow:
                    bits.append(self._binary("sltu", a, term, 1))
                a = self._binary("sub", a, term)
        return a, self._either(bits)

    def _logic(self, operation: Logic, a: Value, b: Value) -> Value:
        return self._binary(operation, a, b)

    def _shift(self, direction: Shift, a: Value, bits: int) -> Value:
        mnemonic = {"left": "slli", "right": "srli", "signed": "srai"}[direction]
        return self.emit(Form(f"{mnemonic} {{0}}, {{1}}, {bits}"), a)

    def invert(self, a: Value) -> Value:
        return self.emit(Form("not {0}, {1}"), a)

    def multiply_low(self, a: Value, b: Value) -> Value:
        return self.emit(Form("mul {0}, {1}, {2}", 3), a, b, bound=a.bound * b.bound)

    def _multiply_add(self, x: Value, y: Value, addends: Sequence[Value]) -> tuple[Value, Value]:
        low = self.multiply_low(x, y)
        return self._absorb(low, self.emit(Form("mulhu {0}, {1}, {2}", 4), x, y), self.merged(addends))
