"""The steps of halving.py for the Cortex-M0 and M0+: chains along the carry flag. None uses r9."""

from collections.abc import Iterator, Sequence

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.bignum.halving import Argument, Compiler, Local, Namer, Saved, Writer
from scripts.kernels.bignum.listing import Listing, braced
from scripts.kernels.core.compiling import Kernel
from scripts.kernels.core.program import WORD_BYTES, Function
from scripts.kernels.machines.thumb1 import Thumb1
from scripts.kernels.numbers.halves import BLOCK_WORDS, block_product, block_square

_FOUR = ("r4", "r5", "r6", "r7")
_CARRIERS = (("r4", "r8"), ("r5", "r10"), ("r6", "r11"))
_CLEARED_WORDS = 8

# r0 walks t and r1 the modulus. r3 and r8 are the multiplier's halves, and r2 the carry. It leaves the word in r6.
_COLUMN = (
    *("ldm r1!, {r5}", "uxth r4, r5", "lsrs r5, r5, #16", "movs r6, r4", "muls r6, r3, r6", "adds r6, r6, r2"),
    *("mov r2, r8", "muls r4, r2, r4", "muls r2, r5, r2", "muls r5, r3, r5", "movs r7, #0", "adcs r2, r7"),
    *("uxth r7, r4", "adds r5, r5, r7", "lsrs r4, r4, #16", "ldr r7, [r0]", "adds r6, r6, r7", "adcs r2, r4"),
    *("lsls r7, r5, #16", "lsrs r5, r5, #16", "adds r6, r6, r7", "adcs r2, r5"),
)


class ThumbWriter(Writer):
    argument_registers = ("r0", "r1", "r2", "r3")

    def _start(self, words: int, arguments: int, *, is_for_c: bool) -> list[str]:
        code, size_bytes = self.code, WORD_BYTES * words
        if is_for_c:
            code("push {r4-r7, lr}", *(f"mov {low}, {high}" for low, high in _CARRIERS), "push {r4-r6}")
            ending = ["pop {r4-r6}", *(f"mov {high}, {low}" for low, high in _CARRIERS), "pop {r4-r7, pc}"]
        else:
            code("push {lr}")
            ending = ["pop {pc}"]
        code.frame_bytes = size_bytes + WORD_BYTES * (8 if is_for_c else 1)
        if words:
            code(f"sub sp, #{size_bytes}")
            ending.insert(0, f"add sp, #{size_bytes}")
        if arguments > len(self.argument_registers):
            code(f"ldr r4, [sp, #{code.frame_bytes}]")
        code(*(f"str r{index}, [sp, #{self.offset(Saved(index))}]" for index in range(arguments)))
        return ending

    def fetch(self, register: str, argument: Argument) -> None:
        if isinstance(argument, Local):
            self.code(f"add {register}, sp, #{WORD_BYTES * argument.words}")
            return
        self.code(f"ldr {register}, [sp, #{self.offset(argument)}]")
        if argument.words:
            self.code(f"adds {register}, #{WORD_BYTES * argument.words}")

    def jump_and_link(self, function: str) -> None:
        self.code(f"bl {function}")

    def save_result(self, saved: Saved) -> None:
        self.code(f"str r0, [sp, #{self.offset(saved)}]")

    def _chain(self, first: str, later: str, words: int, masking: str = "") -> None:
        """What r1 points to and what r2 does, under r3's mask, go to where r0 points. The flag has the last carry."""
        for index in range(0, words, 2):
            self.code("ldm r1!, {r4, r5}", "ldm r2!, {r6, r7}")
            self.code(*(masking.format(word) for word in ("r6", "r7") if masking))
            self.code(f"{later if index else first} r4, r4, r6", f"{later} r5, r5, r7", "stm r0!, {r4, r5}")

    def _carry_on(self, words: int) -> None:
        """Adds r3 to the words at r0. It leaves r2 zero, and the carry in the flag."""
        self.code("movs r1, r0", "movs r2, #0")
        for index in range(0, words, len(_FOUR)):
            self.code(f"ldm r1!, {braced(_FOUR)}", "adcs r4, r2" if index else "adds r4, r4, r3")
            self.code(*(f"adcs {word}, r2" for word in _FOUR[1:]), f"stm r0!, {braced(_FOUR)}")

    def distance(self, to: Argument, number: Argument, half: int) -> None:
        code = self.code
        self.fetch("r1", number)
        if half == len(_FOUR):
            code(f"ldm r1!, {braced(_FOUR)}", "ldm r1, {r0-r3}", "subs r4, r4, r0")
            code(*(f"sbcs {word}, r{index}" for index, word in enumerate(_FOUR[1:], 1)), "sbcs r0, r0")
            self.fetch("r2", to)
        else:
            self.fetch("r0", to)
            code("movs r2, r1", f"adds r2, #{WORD_BYTES * half}", "movs r3, r0")
            self._chain("subs", "sbcs", half)
            code("sbcs r0, r0", "movs r2, r3")
        for index in range(0, half, len(_FOUR)):
            code(*([f"ldm r3!, {braced(_FOUR)}"] if half > len(_FOUR) else []), *(f"eors {word}, r0" for word in _FOUR))
            code("sbcs r4, r0" if index else "subs r4, r4, r0", *(f"sbcs {word}, r0" for word in _FOUR[1:]))
            code(f"stm r2!, {braced(_FOUR)}")

    def join(self, t: Argument, cross: Local, half: int, signs: Sequence[Saved]) -> None:
        """r3 counts the carries out of the middle term. That term is never negative, so neither is their total."""
        code, count = self.code, ("movs r4, #0", "adcs r3, r4")
        self.fetch("r0", cross)
        self.fetch("r1", t)
        code("movs r2, r0")
        if signs:
            self.fetch("r3", signs[0])
            self.fetch("r4", signs[1])
            code("eors r3, r4", "mvns r3, r3", "lsrs r4, r3, #1")
            self._chain("adcs", "adcs", 2 * half, "eors {}, r3")
            code(*count)
        else:
            self._chain("subs", "sbcs", 2 * half)
            code("sbcs r3, r3")
        self.fetch("r0", cross)
        code("movs r2, r0")
        self._chain("adds", "adcs", 2 * half)
        code(*count)
        self.fetch("r0", t + half)
        self.fetch("r2", cross)
        code("movs r1, r0")
        self._chain("adds", "adcs", 2 * half)
        code(*count)
        self._carry_on(half)

    def _add(self, t: Argument, addend: Local, half: int, carry: Saved | None, halfway: Sequence[Saved]) -> None:
        """Two halves, with a carry bit at the bottom and others in the middle. Its result is the carry."""
        code = self.code
        self.fetch("r0", t)
        self.fetch("r2", addend)
        code("movs r1, r0")
        if carry:
            self.fetch("r3", carry)
            code("lsrs r3, r3, #1")
        self._chain("adcs" if carry else "adds", "adcs", 2 * half)
        if not halfway:
            code("movs r0, #0", "adcs r0, r0")
            return
        code("movs r4, #0", "adcs r4, r4", "mov ip, r4", f"subs r0, #{WORD_BYTES * half}")
        for register, saved in zip(("r3", "r4"), halfway, strict=True):
            self.fetch(register, saved)
        code("adds r3, r3, r4")
        self._carry_on(half)
        code("mov r0, ip", "adcs r0, r2")

    def settle(self, r: Argument, a: Local, modulus: Argument) -> None:
        self.code("rsbs r3, r0, #0")
        for register, argument in (("r0", r), ("r1", a), ("r2", modulus)):
            self.fetch(register, argument)
        self._chain("subs", "sbcs", BLOCK_LIMBS, "ands {}, r3")

    @classmethod
    def reduction(cls, name: str, half: int, kernel: Namer) -> Function:
        writer = cls(name, 2 * half, 3, 6)
        t, modulus, inverse, cleared, added, cleared_again = map(Saved, range(6))
        steps = ((0, cleared, None, ()), (half, cleared_again, cleared, (added, cleared_again)))
        for start, carry, carry_in, halfway in steps:
            writer.code.note(f"Clear words {start} to {start + half - 1}, and add the rest of that multiple.")
            writer.call(kernel("reduce", half), t + start, modulus, inverse)
            writer.save_result(carry)
            writer.call(kernel("product", half), Local(), t + start, modulus + half)
            writer._add(t + start + half, Local(), half, carry_in, halfway)
            if not start:
                writer.save_result(added)
        return writer.code.function()

    @classmethod
    def leaves(cls, name: Namer, compile_kernel: Compiler) -> Iterator[Function]:
        yield compile_kernel(Kernel(name("product", BLOCK_WORDS), Thumb1, block_product))
        yield compile_kernel(Kernel(name("square", BLOCK_WORDS), Thumb1, block_square))
        yield _reduction(name("reduce", _CLEARED_WORDS), _CLEARED_WORDS)


def _reduction(name: str, words: int) -> Function:
    """Row by row. r11 is the inverse. ip has the rows to come from bit 1, and below them the carry."""
    code = Listing(name)
    code("mov r11, r2", f"movs r5, #{2 * (words - 1)}", "mov ip, r5")
    code("1: ldr r7, [r0]", "mov r3, r11", "muls r3, r7, r3", "stm r0!, {r3}")
    code("lsrs r2, r3, #16", "mov r8, r2", "uxth r3, r3")
    code.note("The first word becomes zero, so its carries are all that is needed of it.")
    code("ldm r1!, {r5}", "uxth r4, r5", "lsrs r5, r5, #16", "movs r6, r4", "muls r6, r3, r6")
    code("muls r4, r2, r4", "muls r2, r5, r2", "muls r5, r3, r5")
    code("lsrs r6, r6, #16", "adds r5, r5, r6", "uxth r6, r4", "adds r5, r5, r6", "lsrs r5, r5, #16")
    code("lsrs r4, r4, #16", "adds r2, r2, r4", "cmp r7, #1", "adcs r2, r5")
    code.note("The others.")
    for _ in range(words - 1):
        code(*_COLUMN, "stm r0!, {r6}")
    code("ldr r4, [r0]", "mov r5, ip", "lsrs r5, r5, #1", "adcs r4, r2", "adcs r5, r5", "str r4, [r0]")
    code(f"subs r0, #{WORD_BYTES * (words - 1)}", f"subs r1, #{WORD_BYTES * words}", "subs r5, #2", "mov ip, r5")
    code("bmi 2f", "b 1b", "2: movs r0, #1", "ands r0, r5", "bx lr")
    return code.function()


def accumulate(name: str) -> Function:
    code = Listing(name, 20)
    code("push {r4-r7, lr}", f"movs r3, #{WORD_BYTES * BLOCK_LIMBS}", "adds r3, r3, r0")
    code("1: ldr r4, [r0]", "ldr r5, [r0, #4]", "ldm r1!, {r6, r7}")
    code("adds r4, r4, r2", "movs r2, #0", "adcs r5, r2", "adcs r2, r2")
    code("adds r4, r4, r6", "adcs r5, r7", "movs r6, #0", "adcs r2, r6", "stm r0!, {r4, r5}", "cmp r0, r3", "bne 1b")
    code("movs r0, r2", "pop {r4-r7, pc}")
    return code.function()
