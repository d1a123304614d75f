"""What C calls on a core with UMAAL. kernels/blocks.h has the contracts."""

from collections.abc import Iterator

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS
from scripts.kernels.bignum.listing import BLOCK_BYTES, Listing, braced
from scripts.kernels.bignum.umaal_rows import (
    FPU_WORDS,
    INVERSE,
    MODULUS,
    OPERAND,
    PRODUCT,
    RESULT,
    STREAMED,
    WideListing,
    slot,
    word_at,
)
from scripts.kernels.core.program import WORD_BYTES, Function

_SAVED = '{r4-r8, " CS_R9_AND "r10, r11, %s}'
_SAVED_BYTES = 36
_SAVED_IN_FPU = f"{{d8-d{FPU_WORDS // 2 - 1}}}"
_SAVED_FPU_BYTES = WORD_BYTES * (FPU_WORDS - 16)
_CARRIERS = braced(("r4", "r5", "r6", "r7", "r8", "r10", "r11", "ip"))
_CARRIED_BYTES = 32
PRODUCT_KERNEL = "csi_umaal_block_product"


def _copy(code: Listing, to: str, source: str, blocks: int) -> None:
    code(*(f"ldm {source}!, {_CARRIERS}", f"stm {to}!, {_CARRIERS}") * (blocks * BLOCK_BYTES // _CARRIED_BYTES))


class Routines:
    def __init__(self, prefix: str, kernels: str, *, uses_fpu: bool = False, may_use_r9: bool = True) -> None:
        self._prefix, self._kernels, self._uses_fpu, self._may_use_r9 = prefix, kernels, uses_fpu, may_use_r9

    def __iter__(self) -> Iterator[Function]:
        yield from (self._product(), self._square(), self._reduce())
        yield from (self._montgomery("product"), self._montgomery("square"))

    def _start(self, name: str) -> Listing:
        """The frame ends after the last part that the routine uses."""
        streams = not self._may_use_r9 or ("square" in name and not self._uses_fpu)
        own_bytes = PRODUCT if name == "block_product" else STREAMED + (BLOCK_BYTES if streams else 0)
        saves_fpu = self._uses_fpu and name != "block_product"
        saved_bytes = _SAVED_BYTES - (0 if self._may_use_r9 else WORD_BYTES) + (_SAVED_FPU_BYTES if saves_fpu else 0)
        code = Listing(f"{self._prefix}_{name}", own_bytes + saved_bytes)
        code("push " + _SAVED % "lr", *([f"vpush {_SAVED_IN_FPU}"] if saves_fpu else []), f"sub sp, #{own_bytes}")
        code.ending = [
            f"add sp, #{own_bytes}",
            *([f"vpop {_SAVED_IN_FPU}"] if saves_fpu else []),
            "pop " + _SAVED % "pc",
        ]
        return code

    def _call(self, code: Listing, kernel: str, operand: str) -> None:
        if self._uses_fpu and kernel == "square":
            code(f"str {operand}, {slot(OPERAND)}")
        elif self._may_use_r9:
            code(f"mov r9, {operand}")
        else:
            code(f"add r0, sp, #{STREAMED}")
            _copy(code, "r0", operand, 1)
        code(f"bl {self._kernels}_{kernel}")

    def _product(self) -> Function:
        code = self._start("block_product")
        code(f"bl {PRODUCT_KERNEL}")
        return code.function()

    def _square(self) -> Function:
        code = self._start("block_square")
        code(f"str r0, {slot(RESULT)}")
        self._call(code, "square", "r1")
        code(f"ldr r0, {slot(RESULT)}", f"add r1, sp, #{PRODUCT}")
        _copy(code, "r0", "r1", 2)
        return code.function()

    def _reduce(self) -> Function:
        code = self._start("block_reduce")
        code(f"str r0, {slot(RESULT)}", f"str r1, {slot(MODULUS)}", f"str r2, {slot(INVERSE)}")
        code(f"add r2, sp, #{PRODUCT}")
        _copy(code, "r2", "r0", 2)
        self._call(code, "reduce", "r1")
        code(f"ldr r2, {slot(RESULT)}", f"add r1, sp, #{PRODUCT}", "mov r0, #0", "adc r0, r0, r0")
        _copy(code, "r2", "r1", 2)
        return code.function()

    def _montgomery(self, kind: str) -> Function:
        code = self._start(f"montgomery_{kind}")
        if kind == "product":
            code(f"ldr r4, {slot(code.frame_bytes)}")
        code(f"str r0, {slot(RESULT)}", f"str r2, {slot(MODULUS)}", f"str r3, {slot(INVERSE)}")
        if kind == "product":
            code("mov r2, r4", f"add r0, sp, #{PRODUCT}", f"bl {PRODUCT_KERNEL}")
        else:
            self._call(code, "square", "r1")
        code(f"ldr r1, {slot(MODULUS)}")
        self._call(code, "reduce", "r1")

        code.note("Subtract the modulus if that carried.")
        code(f"ldr r4, {slot(MODULUS)}", f"ldr r5, {slot(RESULT)}", "sbcs r3, r3")
        for index in range(BLOCK_LIMBS):
            word, done = ("r0", "r1") if index % 2 else ("r1", "r0")
            code(f"ldr {word}, {word_at('sp', index, PRODUCT + BLOCK_BYTES)}", f"ldr r2, {word_at('r4', index)}")
            code(*([f"str {done}, {word_at('r5', index - 1)}"] if index else []))
            code("bics r2, r3", f"{'sbcs' if index else 'subs'} {word}, {word}, r2")
        code(f"str {word}, {word_at('r5', BLOCK_LIMBS - 1)}")
        return code.function()


def accumulate(name: str) -> Function:
    code = WideListing(name, 8)
    code("push {r4, r5}", "movs r3, #1")
    for index in range(BLOCK_LIMBS):
        word = "r4" if index % 2 else "r5"
        code.load(("ip", word_at("r1", index)), (word, word_at("r0", index)))
        code(f"umaal {word}, r2, ip, r3")
        code.store_later(word, word_at("r0", index))
    code.flush()
    code("mov r0, r2", "pop {r4, r5}", "bx lr")
    return code.function()


def select(name: str) -> Function:
    """Sums four entries at a time, each times a flag. A table of two is read twice, and chosen from once.

    r0 walks the room, r1 and r2 the first and third of the four, and r3 is the bytes of an entry. The first one's flag
    is in the GE bits.
    """
    code, unrolled = WideListing(name, 48), 16
    index, left, end, gap = (slot(WORD_BYTES * place) for place in range(4))
    code("push {r4-r8, r10, r11, lr}", "sub sp, #16", f"str r3, {index}", f"str r2, {left}")
    code(f"ldr r3, {slot(code.frame_bytes)}", "lsls r3, r3, #2", "adds r4, r0, r3", f"str r4, {end}")
    code("and r2, r2, #2", "rsb r2, r2, #2", "muls r2, r3, r2", f"str r2, {gap}")
    code("movs r5, #0", "movs r6, #0", "movs r7, #0", "mov r8, #0")
    code("1:", *["stm r0!, {r5-r8}"] * (BLOCK_LIMBS // 4), "cmp r0, r4", "bne 1b", ".p2align 2")
    code.note("The next four entries.")
    code(f"2: ldr.w r4, {index}", f"ldr.w r2, {gap}", "sub.w r0, r0, r3", "add.w r2, r2, r1")
    code("mov.w r5, #1", "lsl.w r5, r5, r4", "sub.w r4, r4, #4", f"str.w r4, {index}")
    flags = "r10", "r11", "lr"
    code("sbfx r4, r5, #0, #1", "uadd8 r4, r4, r4")
    code(*(f"ubfx {flag}, r5, #{bit}, #1" for bit, flag in enumerate(flags, 1)), "3:")
    for place in range(unrolled):
        word = "r4" if place % 2 else "r5"
        entries = ("r7", "[r1, r3]"), ("ip", "[r2, r3]"), ("r6", "[r1], #4"), ("r8", "[r2], #4")
        code.load(*entries, (word, word_at("r0", place)))
        code(f"sel {word}, r6, {word}")
        code(*(f"mla {word}, {entry}, {flag}, {word}" for entry, flag in zip(("r7", "r8", "ip"), flags, strict=True)))
        code.store_later(word, word_at("r0", place))
    code.load(("r6", end), ("r7", left))
    code(f"add.w r0, r0, #{WORD_BYTES * unrolled}", "cmp r0, r6", "bne 3b")
    code("add.w r1, r1, r3, lsl #1", "add r1, r3", "subs r7, #4", f"str r7, {left}", "bgt 2b")
    code("subs r0, r0, r3", "add sp, #16", "pop {r4-r8, r10, r11, pc}")
    return code.function()
