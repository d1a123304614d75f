"""Loops whose cycles on an out-of-order core follow from its target file by hand.

Each body is repeated, and `cycles` is the cost of one repetition. Filling and draining the core comes on top.
"""

from dataclasses import dataclass, field
from functools import cache

from cyclescout.native.calls import Buffer
from cyclescout.native.meters.simulator import Simulator
from tests.support.programs import built, call, variant


@dataclass(frozen=True)
class Kernel:
    name: str
    body: str
    cycles: float
    target: str = "4w"
    fields: dict = field(default_factory=dict)
    repetitions: int = 500
    is_unrolled: bool = True
    """Otherwise a counter and a branch close each repetition."""

    @property
    def expected_cycles(self):
        return self.cycles * self.repetitions


def sbox(result, table, index, cache_number=0, *, is_aliased=False):
    return f".insn r 0x0b, 4, {0x10 * is_aliased + 4 * cache_number}, {result}, {table}, {index}"


def _core(**fields):
    return {f"out_of_order.{name.replace('__', '.')}": value for name, value in fields.items()}


SBOXSYNC = ".insn r 0x0b, 4, 0x20, zero, zero, zero"
_ROTATE = ".insn r 0x0b, 0, 0, t0, a0, a0"
_FOUR_TABLES = "; ".join(sbox("t0", f"a{1 + number}", "zero", number) for number in range(4))
_TWO_TABLES = f"{sbox('t0', 'a1', 't0')}; {sbox('t0', 'a2', 't0')}"
_SLOW_THEN_255 = "mul t0, a0, a0; .rept 255; nop; .endr"
_SLOW = {"timing.mul.latency": 200}
_LOOP_OF_FOUR = "li t1, 4; 2: addi t1, t1, -1; bnez t1, 2b"
_CHASE = "ld t0, 0(a0); add a0, a0, t0; addi a0, a0, {}"
_ONE_SET = "; ".join(f"add t1, t0, {base}; ld t0, 0(t1)" for base in ("a1", "a5", "a6"))
_LATE_ADDRESS = "mul t1, t0, zero; add t1, t1, a0; sd zero, 8(t1); ld t0, 0(a0)"
_COLD = _core(start="cold", memory__prefetch=False)
_LOOP = {"is_unrolled": False}

KERNELS = (
    Kernel("a chain of additions", "addi t0, t0, 1", 1),
    Kernel("a chain of additions, with no limits", "addi t0, t0, 1", 1, "dataflow"),
    Kernel("a chain of multiplications", "mul t0, t0, t0", 7),
    Kernel("a chain of 32-bit multiplications", "mulw t0, t0, t0", 4),
    Kernel("a chain of 32-bit multiplications, on the baseline", "mulw t0, t0, t0", 7, "4w-base"),
    Kernel("a chain of loads", "add t1, t0, a0; ld t0, 0(t1)", 1 + 3),
    *(
        Kernel(f"independent operations, {width} issued a cycle", "li t0, 1", 1 / width, "8w-plus", fields, 1000)
        for width in (1, 2, 3, 4, 6, 8)
        for fields in [_core(issue_width=width)]
    ),
    Kernel("independent operations, 2 fetched a cycle", "li t0, 1", 1 / 2, "4w", _core(fetch_width=2)),
    Kernel("independent operations on 3 ALUs", "li t0, 1", 1 / 3, "4w", _core(units__alu=3)),
    Kernel("independent operations on 3 ALUs alone", "li t0, 1", 1 / 3, "dataflow", _core(units__alu=3)),
    Kernel("independent loads", "ld t0, 0(a0)", 1 / 2),
    Kernel("independent multiplications", "mul t0, a0, a0", 1),
    Kernel("independent 32-bit multiplications", "mulw t0, a0, a0", 1 / 2),
    Kernel("multiplications of both widths", "mulw t0, a0, a0; mul t0, a0, a0; mulw t0, a0, a0", 2),
    Kernel("multiplications, one in 3 cycles", "mul t0, a0, a0", 3, "4w", {"timing.mul.interval": 3}),
    Kernel("independent divisions", "divu t0, a0, a0", 12),
    Kernel("independent rotates on 2 rotators", _ROTATE, 1 / 2),
    Kernel("independent rotates on 4 rotators", _ROTATE, 1 / 4, "4w-plus"),
    Kernel("jumps, one block a cycle", "j 2f; nop; 2:", 1),
    Kernel("jumps, two blocks a cycle", "j 2f; nop; 2:", 1 / 2, "8w-plus"),
    # Fetch stands still until the multiplication retires, and then brings the rest of the 256, four a cycle.
    Kernel("a full window", _SLOW_THEN_255, 200 + (256 - 128) / 4, "4w", _SLOW, 10),
    Kernel("a full window of 64", _SLOW_THEN_255, 200 + (256 - 64) / 4, "4w", _SLOW | _core(window=64), 10),
    # A load has its place from fetch until it retires, three cycles later.
    Kernel("a full load queue", "ld t0, 0(a0)", 3 / 2, "4w", _core(load_store_queue=2)),
    Kernel("a mispredicted branch", "beqz zero, 2f; nop; 2:", 1 + 8, "4w", _core(branches__predictor="static")),
    Kernel("a predicted branch", "beqz zero, 2f; nop; 2:", 1),
    # The counter's five steps, the branch, the penalty, and the cycle that fetches the outer loop's branch.
    Kernel("a loop's mispredicted exit", _LOOP_OF_FOUR, 5 + 1 + 8 + 1, **_LOOP),
    Kernel("a loop's exit, told by its history", _LOOP_OF_FOUR, 4, "4w", _core(branches__predictor="gshare"), **_LOOP),
    Kernel("a miss in both caches", _CHASE.format(64), 3 + 120 + 2, "4w", _COLD, **_LOOP),
    Kernel("a first use of a line on a warm core", _CHASE.format(32), 3 + 2, **_LOOP),
    Kernel("a miss in the first cache", _ONE_SET, 3 * (1 + 3 + 12), **_LOOP),
    Kernel("misses that queue for the bus", "ld t0, 0(a0); addi a0, a0, 32", 10, "4w", _COLD, 2000, False),
    # Each line is asked for when the one before it is first used, so two are on their way at once.
    Kernel("prefetched misses", _CHASE.format(32), (3 + 120 + 2) / 2, "4w", _core(start="cold"), **_LOOP),
    Kernel("a miss for each line of code", ".rept 8; nop; .endr", 120 + 8 / 4, "4w", _COLD, 100),
    Kernel("a load from the last store", "sd t0, 0(a0); ld t0, 0(a0)", 1 + 3),
    Kernel("a load from the last store, with no limits", "sb t0, 3(a0); lw t0, 0(a0)", 1 + 3, "dataflow"),
    Kernel("a load of the byte beside the last store", "sb t0, 1(a0); lbu t0, 0(a0)", 1, "4w"),
    Kernel("a load behind a store with a late address", _LATE_ADDRESS, 7 + 1 + 3),
    Kernel("the same with perfect disambiguation", _LATE_ADDRESS, 1, "4w", _core(aliasing="perfect"), 800),
    Kernel("a chain of SBOX through the data cache", sbox("t0", "a1", "t0"), 2),
    Kernel("a chain of SBOX through an S-box cache", sbox("t0", "a1", "t0"), 1, "4w-plus"),
    Kernel("four tables through the data cache", _FOUR_TABLES, 2),
    Kernel("four tables in four S-box caches", _FOUR_TABLES, 1, "4w-plus"),
    Kernel("one S-box cache with one port", sbox("t0", "a1", "zero"), 1, "4w-plus"),
    Kernel("one S-box cache with two ports", sbox("t0", "a1", "zero"), 1 / 2, "8w-plus"),
    Kernel("two tables in one S-box cache", _TWO_TABLES, 2 * (2 + 1), "4w-plus"),
    Kernel("SBOX beside a store", f"sw t0, 0(a1); {sbox('t0', 'a1', 'zero')}", 1, "4w-plus"),
    Kernel("aliased SBOX and a store", f"sw t0, 0(a1); {sbox('t0', 'a1', 'zero', is_aliased=True)}", 1 + 2, "4w-plus"),
    # The store, SBOXSYNC, the sector's way from the data cache, and the look-up.
    Kernel("SBOX after SBOXSYNC", f"sw t0, 0(a1); {SBOXSYNC}; {sbox('t0', 'a1', 'zero')}", 1 + 2 + 2 + 1, "4w-plus"),
)

# a0 points to zeros. a1 to a4 are tables there, and a5 and a6 fall into the set of a1 in the data cache.
_POINTERS = (
    "addi a1, a0, 1023; andi a1, a1, -1024; addi a2, a1, 1024; addi a3, a2, 1024; addi a4, a3, 1024; "
    "li t0, 16384; add a5, a1, t0; add a6, a5, t0; li t0, 0"
)


def _code(kernel):
    count = kernel.repetitions
    unrolled = f".rept {count}; {kernel.body}; .endr"
    loop = f"li t2, {count}; 1: {kernel.body}; addi t2, t2, -1; bnez t2, 1b"
    pointers = _POINTERS if any(f"a{register}" in kernel.body for register in range(1, 7)) else "li t0, 0"
    return f"{pointers}; {unrolled if kernel.is_unrolled else loop}; ret"


_FUNCTIONS = {code: f"cs_kernel_{number}" for number, code in enumerate(dict.fromkeys(map(_code, KERNELS)))}


@cache
def _image():
    functions = (
        f".balign 32; .global {name}; .type {name}, %function; {name}: {code}; .size {name}, . - {name}"
        for code, name in _FUNCTIONS.items()
    )
    return built(variant("4w"), "; ".join((".option norelax", *functions)).replace("; ", "\n") + "\n", ".s")


def simulated_cycles(kernel, target=None):
    """On the kernel's own target, unless another is given."""
    simulator = Simulator(target or variant(kernel.target, kernel.fields), _image())
    return simulator.simulate(call(Buffer(1 << 16), routine=_FUNCTIONS[_code(kernel)])).cycles
