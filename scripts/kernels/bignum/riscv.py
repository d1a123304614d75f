"""The steps of halving.py for RV32IM."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.bignum import riscv_rows
from scripts.kernels.bignum.halving import Argument, Compiler, Local, Namer, Saved, Writer
from scripts.kernels.bignum.listing import BLOCK_BYTES, Listing
from scripts.kernels.bignum.riscv_words import add_up, negate_if, subtract, word_at
from scripts.kernels.core.program import WORD_BYTES, Function
from scripts.kernels.machines.riscv import Rv32

_KEPT_BY_C = tuple(f"s{number}" for number in range(12))
_SIXTEEN = (*_KEPT_BY_C, "t3", "t4", "t5", "t6")
_STACK_ALIGNMENT = 16


def _frame(code: Listing, words: int, kept: Sequence[str]) -> list[str]:
    code.frame_bytes = -(-WORD_BYTES * (words + len(kept)) // _STACK_ALIGNMENT) * _STACK_ALIGNMENT
    places = [f"{register}, {word_at('sp', index)}" for index, register in enumerate(kept, words)]
    code(f"addi sp, sp, -{code.frame_bytes}", *(f"sw {place}" for place in places))
    return [*(f"lw {place}" for place in places), f"addi sp, sp, {code.frame_bytes}", "ret"]


class RiscvWriter(Writer):
    argument_registers = Rv32.argument_registers

    def _start(self, words: int, arguments: int, *, is_for_c: bool) -> list[str]:
        ending = _frame(self.code, words, (*_KEPT_BY_C, "ra") if is_for_c else ("ra",))
        self.code(*(f"sw a{index}, {self.offset(Saved(index))}(sp)" for index in range(arguments)))
        return ending

    def fetch(self, register: str, argument: Argument) -> None:
        if isinstance(argument, Local):
            self.code(f"addi {register}, sp, {WORD_BYTES * argument.words}")
            return
        self.code(f"lw {register}, {self.offset(argument)}(sp)")
        if argument.words:
            self.code(f"addi {register}, {register}, {WORD_BYTES * argument.words}")

    def _words(self, register: str, argument: Argument) -> Callable[[int], str]:
        """The places of the words that it points to."""
        base = "sp" if isinstance(argument, Local) else register
        if isinstance(argument, Saved):
            self.fetch(register, Saved(argument.index))
        return lambda index: word_at(base, argument.words + index)

    def jump_and_link(self, function: str) -> None:
        self.code(f"call {function}")

    def save_result(self, saved: Saved) -> None:
        self.code(f"sw a0, {self.offset(saved)}(sp)")

    def distance(self, to: Argument, number: Argument, half: int) -> None:
        code, source, result = self.code, self._words("a1", number), self._words("a2", to)
        for index, word in enumerate(_SIXTEEN[:half]):
            code(f"lw {word}, {source(index)}", f"lw t0, {source(half + index)}")
            subtract(code, word, "t0", "a3", is_first=not index)
        negate_if(code, _SIXTEEN[:half], "a3", "a0")
        code(*(f"sw {word}, {result(index)}" for index, word in enumerate(_SIXTEEN[:half])))

    def join(self, t: Argument, cross: Local, half: int, signs: Sequence[Saved]) -> None:
        """Both middle quarters get the sum of the two, which stays in registers. Subtracting adds the complement."""
        code, word, crossed = self.code, self._words("a1", t), self._words("a2", cross)
        mask, both_carry, carry = "a3", "a4", "a5"
        if signs:
            self._fetch_subtracts(mask, signs)
            code(f"neg {carry}, {mask}")
        else:
            code(f"li {mask}, -1", f"li {carry}, 1")
        for index, both in enumerate(_SIXTEEN[:half]):
            code(f"lw {both}, {word(half + index)}", f"lw t0, {word(2 * half + index)}")
            add_up(code, both, both_carry, (both_carry, "t0") if index else ("t0",))
        for side, outer in enumerate((0, 3 * half)):
            for index, both in enumerate(_SIXTEEN[:half]):
                code(f"lw t0, {word(outer + index)}", f"lw t1, {crossed(side * half + index)}", f"xor t1, t1, {mask}")
                if side:
                    # The top quarter stays in registers too, for the last carry.
                    add_up(code, both, carry, (carry, "t0", "t1"))
                    code(f"sw {both}, {word(2 * half + index)}")
                    code(f"mv {both}, t0")
                else:
                    add_up(code, "t0", carry, (carry, both, "t1"))
                    code(f"sw t0, {word(half + index)}")
            code(f"add {carry}, {carry}, {both_carry}")
        code(f"add {carry}, {carry}, {mask}")
        for index, top in enumerate(_SIXTEEN[:half]):
            code(f"add {top}, {top}, {carry}", f"sw {top}, {word(3 * half + index)}")
            code(*([f"sltu {carry}, {top}, {carry}"] if index < half - 1 else []))

    def _fetch_subtracts(self, mask: str, signs: Sequence[Saved]) -> None:
        self.fetch(mask, signs[0])
        self.fetch("t0", signs[1])
        self.code(f"xor {mask}, {mask}, t0", f"not {mask}, {mask}")

    def _join_onto(
        self,
        t: Saved,
        outer: Local,
        cross: Local,
        half: int,
        signs: Sequence[Saved],
        carries: Mapping[int, Sequence[Saved]],
    ) -> None:
        """Adds to t what `join` would give, and the carries into its quarters. Its result is the carry."""
        code, word = self.code, self._words("a1", t)
        product, crossed = self._words("a2", outer), self._words("a2", cross)
        mask, both_carry, carry = "a3", "a4", "a0"
        boths, ends = _SIXTEEN[:half], _SIXTEEN[half : 2 * half]
        self._fetch_subtracts(mask, signs)
        for index, both in enumerate(boths):
            code(f"lw {both}, {product(half + index)}", f"lw t0, {product(2 * half + index)}")
            add_up(code, both, both_carry, (both_carry, "t0") if index else ("t0",))
        code(f"li {carry}, 0")
        for quarter in range(4):
            for saved in carries.get(quarter, ()):
                self.fetch("t0", saved)
                code(f"add {carry}, {carry}, t0")
            # The complement lacks a one at its bottom, and has one too many above its top.
            if quarter == 1:
                code(f"sub {carry}, {carry}, {mask}")
            if quarter >= 2:
                code(f"add {carry}, {carry}, {both_carry}")
            if quarter == 3:
                code(f"add {carry}, {carry}, {mask}")
            for index, (both, end) in enumerate(zip(boths, ends, strict=True)):
                place, terms = word(quarter * half + index), [carry, end]
                if quarter in (0, 2):
                    code(f"lw {end}, {product(3 * half + index if quarter else index)}")
                if quarter in (1, 2):
                    code(f"lw t1, {crossed((quarter - 1) * half + index)}", f"xor t1, t1, {mask}")
                    terms += [both, "t1"]
                code(f"lw t0, {place}")
                add_up(code, "t0", carry, terms)
                code(f"sw t0, {place}")

    def settle(self, r: Argument, a: Local, modulus: Argument) -> None:
        code, result, word, taken = self.code, self._words("a1", r), self._words("a2", a), self._words("a3", modulus)
        code("neg a0, a0")
        for index in range(BLOCK_LIMBS):
            code(f"lw t0, {word(index)}", f"lw t1, {taken(index)}", "and t1, t1, a0")
            subtract(code, "t0", "t1", "a4", is_first=not index, is_last=index == BLOCK_LIMBS - 1)
            code(f"sw t0, {result(index)}")

    @classmethod
    def reduction(cls, name: str, half: int, kernel: Namer) -> Function:
        """Both products are by the modulus's high half, so they share its distance. Each is joined as it is added."""
        quarter, writer = half // 2, cls(name, 3 * half + half // 2, 3, 8)
        t, modulus, inverse, cleared, added, cleared_again, own_sign, modulus_sign = map(Saved, range(8))
        outer, cross, modulus_distance = Local(), Local(2 * half), Local(3 * half)
        product = kernel("product", quarter)
        writer.distance(modulus_distance, modulus + half, quarter)
        writer.save_result(modulus_sign)
        late_carries = {0: [cleared], 2: [added, cleared_again]}
        for start, carry, carries in ((0, cleared, {}), (half, cleared_again, late_carries)):
            writer.code.note(f"Clear words {start} to {start + half - 1}, and add the rest of that multiple.")
            writer.call(kernel("reduce", half), t + start, modulus, inverse)
            writer.save_result(carry)
            writer.distance(outer, t + start, quarter)
            writer.save_result(own_sign)
            writer.call(product, cross, outer, modulus_distance)
            writer.call(product, outer, t + start, modulus + half)
            writer.call(product, outer + half, t + start + quarter, modulus + half + quarter)
            writer._join_onto(t + start + half, outer, cross, quarter, (own_sign, modulus_sign), carries)
            if not start:
                writer.save_result(added)
        return writer.code.function()

    @classmethod
    def leaves(cls, name: Namer, compile_kernel: Compiler) -> Iterator[Function]:
        yield riscv_rows.product(name("product", riscv_rows.PRODUCT_WORDS))
        yield riscv_rows.square(name("square", sum(riscv_rows.SQUARE_PASSES)))
        yield riscv_rows.reduction(name("reduce", riscv_rows.REDUCED_WORDS))


def accumulate(name: str) -> Function:
    code, unrolled = Listing(name), 8
    code(f"addi a3, a0, {BLOCK_BYTES}", "1:")
    for index in range(unrolled):
        code(f"lw t0, {word_at('a0', index)}", f"lw t1, {word_at('a1', index)}")
        add_up(code, "t0", "a2", ("a2", "t1"))
        code(f"sw t0, {word_at('a0', index)}")
    code(*(f"addi {pointer}, {pointer}, {WORD_BYTES * unrolled}" for pointer in ("a0", "a1")))
    code("bne a0, a3, 1b", "mv a0, a2", "ret")
    return code.function()


def select(name: str) -> Function:
    """Gathers sixteen words of every entry in registers. a4 is the bytes of an entry, and a2 those of the table."""
    code = Listing(name)
    ending = _frame(code, 0, _KEPT_BY_C)
    code("slli a4, a4, 2", "mul a2, a2, a4", "add a5, a0, a4")
    code("1: mv a6, a1", "add a7, a1, a2", "mv t2, a3", *(f"li {found}, 0" for found in _SIXTEEN), "2:")
    for _ in range(2):
        code("snez t1, t2", "addi t1, t1, -1", "addi t2, t2, -1")
        for index, found in enumerate(_SIXTEEN):
            code(f"lw t0, {word_at('a6', index)}", "and t0, t0, t1", f"or {found}, {found}, t0")
        code("add a6, a6, a4")
    code("bne a6, a7, 2b", *(f"sw {found}, {word_at('a0', index)}" for index, found in enumerate(_SIXTEEN)))
    code(*(f"addi {pointer}, {pointer}, {WORD_BYTES * len(_SIXTEEN)}" for pointer in ("a0", "a1")))
    code("bne a0, a5, 1b", "sub a0, a0, a4", *ending)
    return code.function()
