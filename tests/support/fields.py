"""Checks of a field variant's routines, with operands that make carries run."""

from collections import defaultdict

from cyclescout.families.curves.fields import P25519, variants_of
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.library import build_of
from cyclescout.native.toolchain.firmware import link_files
from tests.support.builds import CHECKED_CALL

ASSEMBLY_BY_TARGET = {"cortex-m4f": ("umaal", "umaal-fpu", "thumb2"), "cortex-m0plus": ("thumb",), "ibex": ("rv32",)}
EDGE_WORDS = (0, 0, 1, 2, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFF0000, 0xFFFFFFFE, *[0xFFFFFFFF] * 4)


def plain_call(routine, *arguments):
    return Call(routine, arguments)


class Bench:
    def __init__(self, variant, simulator, make_call=plain_call):
        self.variant, self.simulator, self.make_call = variant, simulator, make_call
        self.cycles, self.stack_bytes = defaultdict(set), {}

    def call(self, operation, a, b=None, *, elements=1, r=None):
        """The result replaces `a`, unless `r` gives what it replaces."""
        size = 4 * self.variant.words * elements
        result = Buffer(max(size, len(a)), a if r is None else r)
        first = result if r is None else Constant(a)
        second = first if b is None else b if isinstance(b, int) else Constant(b)
        call = self.make_call(self.variant.routines[operation], result, first, second, self.variant.table())
        found = self.simulator.simulate(Run(call, output=result))
        self.cycles[operation].add(found.cycles)
        self.stack_bytes[operation] = found.stack_bytes
        return found.output[:size]

    def on_points(self, formula, a, b=None, *, elements, r=None):
        second = None if b is None else self.variant.encode(*b)
        return self.variant.decode(self.call(formula, self.variant.encode(*a), second, elements=elements, r=r))


def linked_assembly(target, moduli, names, flags=(), replaced=None):
    """An image of those variants alone, and the variants. `replaced` has other texts for some paths."""
    variants = [variants_of(modulus)[name] for modulus in moduli for name in names]
    paths = build_of(*(modulus.folder for modulus in moduli)).files
    files = {f"src/{name}": (replaced or {}).get(path) or path.read_text() for name, path in paths.items()}
    sources = {"checked_call.S", "src/field/common.c", *(["src/field25519/looped.c"] if P25519 in moduli else [])}
    sources |= {f"src/{variant.modulus.folder.name}/{variant.name.removesuffix('-fpu')}.c" for variant in variants}
    roots = {"checked_call", *(routine for variant in variants for routine in variant.routines.values())}
    files["checked_call.S"] = CHECKED_CALL
    return link_files(target, files, sorted(sources), roots=sorted(roots), flags=flags), variants


def awkward(random, modulus, limit):
    bits, near = 32 * modulus.words, random.choice((0, 1, 2, 18, 19, 37, 38, 39, random.getrandbits(33)))
    words = [random.choice(EDGE_WORDS) if random.random() < 0.9 else random.getrandbits(32) for _ in range(bits // 32)]
    patterned = sum(word << 32 * place for place, word in enumerate(words))
    half = patterned % (1 << bits // 2)
    edges = (near, -1 - near, modulus.value - near, (1 << random.randrange(bits)) - near, half << bits // 2 | half)
    return random.choice((*edges, patterned, patterned, patterned, random.getrandbits(bits))) % limit


def check_arithmetic(bench, random, rounds):
    variant = bench.variant
    modulus, prime = variant.modulus, variant.modulus.value
    all_words, unit = 1 << 32 * modulus.words, pow(variant.factor, -1, prime)
    is_redundant = modulus is P25519 and not variant.is_montgomery
    limit = all_words if is_redundant else prime

    def check(operation, expected, *operands, r=None):
        found = bench.call(operation, *operands, r=r)
        if is_redundant:
            found = variant.packed(int.from_bytes(found, "little") % prime)
        assert found == variant.packed(expected % prime), (operation, operands)

    for turn in range(rounds):
        x, y = (limit - 1, limit - 1) if turn == 0 else (awkward(random, modulus, limit) for _ in range(2))
        a, b = variant.packed(x), variant.packed(y)
        check("multiply", x * y * unit, a, b, r=b"" if turn % 2 else None)
        check("square", x * x * unit, a)
        check("add", x + y, a, b)
        check("subtract", x - y, a, b)
        if modulus is P25519:
            check("add_a24", 121665 * x + y, a, b)
        else:
            check("halve", x * pow(2, -1, prime), a)
        # The awkward number is now the result, which tries the end of each reduction.
        check("add", y, a, variant.packed((y - x) % prime))
        check("subtract", y, a, variant.packed((x - y) % prime))
        if x % prime:
            check("multiply", y, a, variant.packed(y * pow(x * unit, -1, prime) % prime))
        if turn % 8 == 0:
            plain = all_words - 1 - awkward(random, modulus, all_words)
            check("enter", plain * variant.factor, modulus.plain(plain))
            check("square_times", (x * unit) ** 8 * variant.factor, a, 3)
            assert bench.call("leave", a)[: 4 * modulus.words] == modulus.plain(x * unit % prime)


def check_formulas(bench, random):
    checks = (_check_ladder, _check_edwards) if bench.variant.modulus is P25519 else (_check_jacobian,)
    for check in checks:
        for r in (None, b""):
            check(bench, random, bench.variant.modulus.value, r)


def _check_jacobian(bench, random, prime, r):
    """The formulas do not depend on the curve's b, so any point will do, with its multiples."""

    def through(first, second, rise, run):
        slope = rise * pow(run, -1, prime)
        x = (slope**2 - first[0] - second[0]) % prime
        return x, (slope * (first[0] - x) - first[1]) % prime

    def scaled(x, y):
        z = random.randrange(1, prime)
        return x * z**2, y * z**3, z

    def affine(x, y, z):
        return x * pow(z, -2, prime) % prime, y * pow(z, -3, prime) % prime

    def run(formula, a, b=None):
        return bench.on_points(f"jacobian_{formula}", a, b, elements=3, r=r)

    x, y = once = random.randrange(prime), random.randrange(prime)
    twice = through(once, once, 3 * x * x - 3, 2 * y)
    thrice = through(once, twice, twice[1] - y, twice[0] - x)
    assert affine(*run("double", scaled(*once))) == twice
    assert affine(*run("add_affine", scaled(*once), twice)) == thrice
    assert run("double", (x, y, 0))[2] == 0
    assert run("add_affine", scaled(x, y), (x, y))[::2] == [0, 0]
    assert [bool(value) for value in run("add_affine", scaled(x, y), (x, -y))[::2]] == [True, False]


def _check_edwards(bench, random, prime, r):
    """Any point lies on the curve of some d."""
    x, y = once = random.randrange(prime), random.randrange(prime)
    d = (y * y - x * x - 1) * pow(x * y, -2, prime) % prime

    def plus_once(u, v):
        twist = d * x * y * u * v
        return (x * v + y * u) * pow(1 + twist, -1, prime) % prime, (y * v + x * u) * pow(1 - twist, -1, prime) % prime

    def check(formula, point, b, expected, elements=4):
        z = random.randrange(1, prime)
        a = point[0] * z, point[1] * z, z, point[0] * point[1] * z
        found = bench.on_points(f"edwards_{formula}", a, b, elements=elements, r=r)
        wanted = (*expected, 1, expected[0] * expected[1])[:elements]
        assert found[2]
        assert found == [value * found[2] % prime for value in wanted]

    twice, z = plus_once(x, y), random.randrange(1, prime)
    check("double", once, None, twice)
    check("double_projective", once, None, twice, elements=3)
    check("add_affine", twice, (y + x, y - x, 2 * d * x * y), plus_once(*twice))
    check("add", twice, ((y + x) * z, (y - x) * z, 2 * d * x * y * z, 2 * z), plus_once(*twice))


def _check_ladder(bench, random, prime, r):
    variant, swap = bench.variant, r is None
    x1, *state = (random.randrange(prime) for _ in range(5))
    x2, z2, x3, z3 = state[2:] + state[:2] if swap else state
    doubled = (x2 * x2 - z2 * z2) ** 2, 4 * x2 * z2 * (x2 * x2 + 486662 * x2 * z2 + z2 * z2)
    added = 4 * (x2 * x3 - z2 * z3) ** 2, 4 * x1 * (x2 * z3 - z2 * x3) ** 2
    mask = b"\xff" * 4 if swap else bytes(4)
    found = bench.call("ladder_step", variant.encode(x1), mask, elements=4, r=variant.encode(*state))
    assert variant.decode(found) == [value % prime for value in (*doubled, *added)]
