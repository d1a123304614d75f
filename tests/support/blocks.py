"""Calls of the generated big-number kernels, with operands that make carries run. Python's integers check each."""

from cyclescout.families.bignum.tables.ring_kernels import BLOCK_LIMBS, KERNELS
from cyclescout.native.calls import Buffer, Constant

LIMB = 1 << 32
BLOCK = LIMB**BLOCK_LIMBS
EDGE_LIMBS = (0, 0, 1, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFF0000, 0xFFFFFFFE, *[0xFFFFFFFF] * 3)


def generated_kernels(target):
    return [kernel for kernel in KERNELS if kernel.is_generated and target.offers(kernel.needs)]


def awkward(random, limbs):
    """Runs of equal limbs at every scale of Karatsuba's method, and halves that are equal or nearly so."""
    style, half = random.random(), limbs // 2
    if limbs == 1 or style < 0.2:
        return random.choice(EDGE_LIMBS) * (LIMB**limbs - 1) // (LIMB - 1)
    if style < 0.27:
        return random.getrandbits(32 * limbs)
    low = awkward(random, half)
    high = (low + random.randint(-1, 1)) % LIMB**half if style < 0.4 else awkward(random, limbs - half)
    return high * LIMB**half + low


def packed(number, limbs=BLOCK_LIMBS):
    return number.to_bytes(4 * limbs, "little")


def block_calls(kernel, random, rounds):
    """Each is a routine, its arguments, and a check of the first argument's number and of what was returned."""
    for turn in range(rounds):

        def draw(blocks=1, turn=turn):
            return awkward(random, blocks * BLOCK_LIMBS) if turn else BLOCK**blocks - 1

        yield from _products(kernel, draw(), draw(), draw() | 1)
        yield from _accumulations(kernel, draw(), draw(), random.choice((0, 1, 4, LIMB - 1)))
        for blocks in (1, 2, 3) if turn % 8 == 0 else (1,):
            m, radix = draw(blocks) | 1, BLOCK**blocks
            yield _reduction(kernel, draw(2 * blocks), m, blocks)
            # Now the quotient and the result are the awkward ones.
            yield _reduction(kernel, (draw(blocks) * radix - draw(blocks) * m) % radix**2, m, blocks)
    if kernel.select.startswith(kernel.routine("")):
        for entries, blocks in ((2, 1), (4, 2), (8, 1), (64, 1)):
            yield from _selections(kernel, random, entries, blocks * BLOCK_LIMBS)


def _products(kernel, a, b, m):
    first, second, modulus = (Constant(packed(number)) for number in (a, b, m))
    for name, factors, value in (("product", (first, second), a * b), ("square", (first,), a * a)):
        result = Buffer(8 * BLOCK_LIMBS, b"\xee" * 8 * BLOCK_LIMBS)
        yield kernel.routine(f"block_{name}"), (result, *factors), lambda t, _, value=value: t == value
        reduced = (value + -value * pow(m, -1, BLOCK) % BLOCK * m) // BLOCK
        settled, r = reduced - m if reduced >= BLOCK else reduced, Buffer(4 * BLOCK_LIMBS, packed(a))
        arguments = (r, r, modulus, -pow(m, -1, LIMB) % LIMB, *factors[1:])
        yield kernel.routine(f"montgomery_{name}"), arguments, lambda t, _, settled=settled: t == settled


def _accumulations(kernel, a, b, carry):
    arguments = (Buffer(4 * BLOCK_LIMBS, packed(a)), Constant(packed(b)), carry)
    yield kernel.routine("accumulate"), arguments, lambda t, top: t + top * BLOCK == a + b + carry


def _reduction(kernel, value, m, blocks):
    n, radix = blocks * BLOCK_LIMBS, BLOCK**blocks
    reduced = (value + -value * pow(m, -1, radix) % radix * m) // radix
    arguments = (Buffer(8 * n, packed(value, 2 * n)), Constant(packed(m, n)), n, -pow(m, -1, LIMB) % LIMB)
    return kernel.routine("reduce"), arguments, lambda t, top: t // radix + top * radix == reduced


def _selections(kernel, random, count, n):
    entries = [random.getrandbits(32 * n) for _ in range(count)]
    table = Constant(b"".join(packed(entry, n) for entry in entries))
    for index in range(count) if count <= 8 else (0, 31, 32, count - 1):
        arguments = (Buffer(4 * n, b"\xee" * 4 * n), table, count, index, n)
        yield kernel.select, arguments, lambda t, _, entry=entries[index]: t == entry
