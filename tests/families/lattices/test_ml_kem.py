from itertools import cycle, product
from random import Random

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.families.lattices.kem import oracle
from cyclescout.families.lattices.kem.parameters import KEM_SETS
from cyclescout.families.lattices.kem.space import MlKem
from cyclescout.families.lattices.kem.tables import program_table, workspace_bytes
from cyclescout.families.lattices.polynomials import packed, unpacked
from cyclescout.families.lattices.variants import Variant
from cyclescout.native.calls import Buffer, Call, Constant, Run

Q = 3329
THEIRS = {512: ML_KEM_512, 768: ML_KEM_768, 1024: ML_KEM_1024}
PORTABLE = [
    Variant.of(row) for row in all_configurations(MlKem()) if not row.needs and row.parameters["keccak"] == "lanes"
]
SMALLEST = Variant("lanes", "plantard", 3, "least")


class Kem:
    """Each workspace has its exact size, so the sanitizers see any step outside it."""

    def __init__(self, library, level, variant=SMALLEST):
        self._library, self._scheme, self._variant = library, KEM_SETS[level], variant

    def generate(self, seed):
        key = Buffer(self._scheme.private_bytes)
        return self._call("generate", "", key, key, Constant(seed))[1]

    def encapsulate(self, key, random):
        """The ciphertext and the secret, or None."""
        outputs = Buffer(self._scheme.ciphertext_bytes), Buffer(32)
        found = [self._call("encapsulate", "", read, *outputs, self._key(key), Constant(random)) for read in outputs]
        return (found[0][1], found[1][1]) if found[0][0] else None

    def decapsulate(self, key, ciphertext):
        secret = Buffer(32)
        is_valid, found = self._call("decapsulate", "_checked", secret, secret, self._key(key), Constant(ciphertext))
        return found if is_valid else None

    def _key(self, key):
        return Constant(oracle.with_matrix(self._scheme, key) if self._variant.matrix == "stored" else key)

    def _call(self, operation, suffix, output, *arguments):
        program = self._scheme, operation, self._variant
        call = Call(
            f"cs_kem_{operation}{suffix}", (program_table(*program), *arguments, Buffer(workspace_bytes(*program)))
        )
        returned, found = self._library.run(Run(call, output=output))
        return returned & 0xFF, found


@pytest.mark.parametrize("level", KEM_SETS)
def test_every_portable_arithmetic_gives_the_known_answers(kem_library, known_answers, level):
    """Each level takes a third of the programs, among which is every value of every axis."""
    for variant, case in zip(PORTABLE[level // 256 % 3 :: 3], cycle(known_answers(f"MLKEM/kat_MLKEM_{level}", 20))):
        kem = Kem(kem_library, level, variant)
        assert variant.matrix == "stored" or kem.generate(case["d"] + case["z"]) == case["sk"], variant
        assert kem.encapsulate(case["pk"], case["msg"]) == (case["ct"], case["ss"]), variant
        assert [kem.decapsulate(case["sk"], case[sent]) for sent in ("ct", "ct_n")] == [case["ss"], case["ss_n"]]


@pytest.mark.parametrize("level", KEM_SETS)
def test_the_oracle_gives_the_known_answers(known_answers, level):
    scheme = KEM_SETS[level]
    for case in known_answers(f"MLKEM/kat_MLKEM_{level}", 20):
        assert oracle.generate(scheme, case["d"] + case["z"]) == case["sk"]
        assert oracle.encapsulate(scheme, case["pk"], case["msg"]) == (case["ct"], case["ss"])
        assert oracle.decapsulate(scheme, case["sk"], case["ct"]) == case["ss"]
        assert oracle.decapsulate(scheme, case["sk"], case["ct_n"]) == case["ss_n"]


def test_it_exchanges_keys_with_another_library_both_ways(kem_library):
    kem, seed = Kem(kem_library, 768), Random(1).randbytes(64)
    theirs = MLKEM768PrivateKey.from_seed_bytes(seed)
    ciphertext, secret = kem.encapsulate(theirs.public_key().public_bytes_raw(), bytes(32))
    assert theirs.decapsulate(ciphertext) == secret
    secret, ciphertext = theirs.public_key().encapsulate()
    assert kem.decapsulate(kem.generate(seed), ciphertext) == secret


@pytest.mark.parametrize("level", KEM_SETS)
def test_a_change_in_any_part_of_a_ciphertext_is_rejected_implicitly(kem_library, level):
    scheme, kem = KEM_SETS[level], Kem(kem_library, level)
    public_key, key = THEIRS[level].key_derive(Random(2).randbytes(64))
    ciphertext, secret = kem.encapsulate(public_key, bytes(32))
    starts = range(0, len(ciphertext), 32 * scheme.u_bits)
    for place in (*starts, *(start - 1 for start in starts)):
        forged = bytearray(ciphertext)
        forged[place] ^= 1
        assert secret != kem.decapsulate(key, bytes(forged)) == THEIRS[level].decaps(key, bytes(forged))


@pytest.mark.parametrize("level", KEM_SETS)
def test_keys_that_fail_the_standards_checks_are_refused(kem_library, level):
    scheme, kem = KEM_SETS[level], Kem(kem_library, level)
    public_key, key = THEIRS[level].key_derive(bytes(64))
    for place, value in product((0, 1, 2, 3, 255, 256, 256 * scheme.rank - 1), (Q - 1, Q, 4095)):
        coefficients = unpacked(public_key[:-32], 12)
        coefficients.flat[place] = value
        assert bool(kem.encapsulate(packed(coefficients, 12) + public_key[-32:], bytes(32))) == (value < Q)
    for place in (scheme.vector_bytes, -65, -64, -33):
        damaged = bytearray(key)
        damaged[place] ^= 1
        assert kem.decapsulate(bytes(damaged), bytes(scheme.ciphertext_bytes)) is None


def halves(values):
    return Buffer(2 * np.size(values), np.asarray(values).astype("<i2").tobytes())


def computed(library, routine, output, *arguments):
    return library.run(Run(Call(f"cs_kem_{routine}", (output, *arguments)), output=output))[1]


@pytest.mark.parametrize(("reduction", "layers"), list(product(("montgomery", "barrett", "plantard"), range(1, 5))))
def test_transforms_keep_their_ranges_on_the_largest_inputs(kem_library, reduction, layers):
    signs = [
        *((-1) ** (np.arange(256) >> shift) for shift in range(9)),
        *np.random.default_rng(3).choice((1, -1), (9, 256)),
    ]
    ways = (("forward", 3 * Q // 2, 6.5 * Q, 1), ("inverse", 2 * Q + 4, 3 * Q, -(2**32) % Q))
    for (way, largest, bound, factor), pattern in product(ways, signs):
        found = np.frombuffer(computed(kem_library, f"{way}_{reduction}{layers}", halves(largest * pattern)), "<i2")
        assert (found % Q).tolist() == (getattr(oracle.RING, way)(largest * pattern) * factor % Q).tolist()
        assert abs(found).max() <= bound


def test_packing_and_compression_are_exact_for_every_coefficient(kem_library):
    for values in np.arange(-(2**15), 2**15).reshape(-1, 256):
        assert computed(kem_library, "pack", Buffer(384), halves(values), -(2**32) % Q) == packed(values % Q, 12)
        for bits in (4, 5, 10, 11):
            rounded = (values * 2 ** (bits + 1) + Q) // (2 * Q) % 2**bits
            assert computed(kem_library, f"compress{bits}", Buffer(32 * bits), halves(values)) == packed(rounded, bits)
        is_far = (4 * (values % Q) > Q) & (4 * (values % Q) < 3 * Q)
        assert computed(kem_library, "read_message", Buffer(32), halves(values), Buffer(512)) == packed(is_far * 1, 1)
