"""Checks of the lattice schemes' assembly against hashlib and Python's integers, with operands at their bounds."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from cyclescout.families.lattices.dsa.tables import DSA_BUILD
from cyclescout.families.lattices.keccak import FORMS, SPONGE_BYTES
from cyclescout.families.lattices.kem.tables import KEM_BUILD
from cyclescout.native.calls import Buffer, Constant, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.firmware import link_files
from tests.support.builds import CHECKED_CALL, checked

_KECCAK_SOURCES = ("sponge.c", "thumb.c", "thumb2.c", "bytes_interleaved.c", "bytes_deferred.c", "constants.c")


@dataclass(frozen=True)
class Ring:
    name: str
    q: int
    root: int
    points: int
    dtype: str
    factor: int
    widths: tuple
    forward: tuple
    """The bounds of its input and output, as ring.h gives them."""
    inverse: tuple

    def packed(self, coefficients):
        return np.array(coefficients).astype(self.dtype).tobytes()


KEM = Ring("kem", 3329, 17, 128, "<i2", -pow(2, -32, 3329), (1, 2, 3, 4), (4993, 21638), (6662, 9987))
_Q = 8380417
DSA = Ring("dsa", _Q, 1753, 256, "<i4", pow(2, -32, _Q), (1, 4, 5, 7), (_Q, 32 * _Q - 1), (8 * _Q, 9 * _Q // 10))


@cache
def _points(ring):
    bits = ring.points.bit_length() - 1
    return [pow(ring.root, 2 * int(f"{index:0{bits}b}"[::-1], 2) + 1, ring.q) for index in range(ring.points)]


@cache
def _powers(ring):
    return np.array([[pow(point, power, ring.q) for power in range(ring.points)] for point in _points(ring)])


def evaluated(ring, coefficients):
    """The transform by its definition: the remainders by each factor of X^256 + 1."""
    return (_powers(ring) @ (np.array(coefficients) % ring.q).reshape(ring.points, -1) % ring.q).ravel()


def extreme(random, count, low, high):
    """Signs in blocks line up the terms of a sum."""
    block = 1 << random.randrange(9)
    kinds = (
        lambda index: (high, low)[index // block % 2],
        lambda index: (low, high)[index // block % 2],
        lambda index: random.choice((low, high)),
        lambda index: random.randint(low, high),
    )
    return list(map(random.choice(kinds), range(count)))


class Bench:
    def __init__(self, target, flags=()):
        paths = KEM_BUILD.files | DSA_BUILD.files
        files = {f"src/{name}": path.read_text() for name, path in paths.items()}
        files["checked_call.S"] = CHECKED_CALL
        sources = ["checked_call.S", *(f"src/keccak/{name}" for name in _KECCAK_SOURCES)]
        roots = ["checked_call", "cs_sponge_seed", "cs_sponge_squeeze"]
        self._forms = [form for form in FORMS.values() if form.needs and form.needs <= target.capabilities]
        roots += [routine for form in self._forms for routine in form.routines.values()]
        if "dsp" in target.capabilities:
            sources += [name for name in files if "/dsp/" in name and name.endswith(".c")]
            for ring, others in ((KEM, ()), (DSA, ("multiply",))):
                names = "forward", "inverse", *others, *(f"dot{width}" for width in ring.widths)
                roots += [f"cs_{ring.name}_{name}_dsp" for name in names]
        self.image = link_files(target, files, sources, roots=roots, flags=flags)
        self._simulator = Simulator(target, self.image)
        self.cycles = defaultdict(set)

    def call(self, ring, name, first, *others):
        content = ring.packed(first)
        result, routine = Buffer(len(content), content), f"cs_{ring.name}_{name}_dsp"
        arguments = (Constant(ring.packed(other)) if isinstance(other, list) else other for other in others)
        found = self._simulator.simulate(Run(checked(routine, result, *arguments), output=result))
        self.cycles[routine, len(first)].add(found.cycles)
        return np.frombuffer(found.output, ring.dtype).astype(np.int64)

    def check_keccak(self, random):
        for form in self._forms:
            sponge, output, seed = Buffer(SPONGE_BYTES), Buffer(200), random.randbytes(64)
            seeding = checked("cs_sponge_seed", form.table, sponge, 136, Constant(seed), 64, 0x1F)
            run = Run(checked("cs_sponge_squeeze", form.table, sponge, output, 200), (seeding,), output)
            assert self._simulator.simulate(run).output == hashlib.shake_256(seed).digest(200)
            self._simulator.simulate(Run(checked(form.routines["permute"], sponge)))

    def check_transforms(self, ring, random):
        given = extreme(random, 256, -ring.forward[0], ring.forward[0])
        found = self.call(ring, "forward", given)
        assert max(abs(found)) <= ring.forward[1]
        assert list(found % ring.q) == list(evaluated(ring, given))

        given = extreme(random, 256, -ring.inverse[0], ring.inverse[0])
        found = self.call(ring, "inverse", given)
        assert max(abs(found)) <= ring.inverse[1]
        assert list(evaluated(ring, found * ring.factor)) == [coefficient % ring.q for coefficient in given]

    def check_kem_dots(self, random):
        for width in KEM.widths:
            first = random.choice((0, 64, 128, 192))
            count = random.randrange(64, 257 - first, 64)
            before = extreme(random, count, -KEM.forward[1], KEM.forward[1])
            a, b = extreme(random, 256 * width, 0, 4095), extreme(random, 256 * width, -KEM.forward[1], KEM.forward[1])
            added = self.call(KEM, f"dot{width}", before, a, b, first, count) - before
            (a0, a1), (b0, b1) = (
                np.array(row).reshape(width, 128, 2)[:, : count // 2].transpose(2, 0, 1) for row in (a, b)
            )
            squares = _points(KEM)[first // 2 :][: count // 2]
            expected = np.stack((a0 * b0 + a1 * b1 * squares, a0 * b1 + a1 * b0), -1).sum(0).ravel()
            assert max(abs(added)) <= KEM.q // 2 + 1
            assert list(added % KEM.q) == list(expected * KEM.factor % KEM.q)

    def check_dsa_products(self, random):
        largest, count = DSA.forward[1], random.choice((32, 256))
        cases = [("multiply", 1, -largest, largest, 2.5), ("dot1", 1, 0, DSA.q - 1, 0.75)]
        cases += [(f"dot{width}", width, 0, DSA.q - 1, 0.95) for width in DSA.widths[1:]]
        for name, width, low, high, bound in cases:
            before = extreme(random, count, -largest, largest)
            a, b = extreme(random, 256 * width, low, high), extreme(random, 256 * width, -largest, largest)
            found = self.call(DSA, name, before, a, b, count)
            added = found if name == "multiply" else found - before
            expected = (np.array(a) * b).reshape(width, 256).sum(0)[:count] % DSA.q
            assert max(abs(added)) <= bound * DSA.q
            assert list(added % DSA.q) == list(expected * DSA.factor % DSA.q)

    def check_all(self, random):
        self.check_keccak(random)
        self.check_transforms(KEM, random)
        self.check_transforms(DSA, random)
        self.check_kem_dots(random)
        self.check_dsa_products(random)
