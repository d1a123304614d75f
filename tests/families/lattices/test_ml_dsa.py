from itertools import cycle, product
from random import Random
from statistics import fmean

import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PrivateKey
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from dilithium_py.utilities.utils import decompose, make_hint, use_hint

from cyclescout.common.errors import InputError
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.families.lattices.dsa import oracle
from cyclescout.families.lattices.dsa.parameters import DSA_SETS, Q
from cyclescout.families.lattices.dsa.rejections import failure_chances
from cyclescout.families.lattices.dsa.space import MlDsa
from cyclescout.families.lattices.dsa.tables import DSA_BUILD, message_record, program_table, workspace_bytes
from cyclescout.families.lattices.dsa.task import DsaStage
from cyclescout.families.lattices.polynomials import fields_of, packed
from cyclescout.families.lattices.variants import Variant
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.tracer import trace

THEIRS = {44: ML_DSA_44, 65: ML_DSA_65, 87: ML_DSA_87}
SPACE = MlDsa()
PORTABLE = [
    Variant.of(row) for row in all_configurations(SPACE) if not row.needs and row.parameters["keccak"] == "lanes"
]
STORED, SMALLEST = Variant("lanes", "barrett", 3, "stored"), Variant("lanes", "barrett", 2, "least")


def operation_run(level, operation, variant, output, given, message, context=b""):
    """The workspace has its exact size, so the sanitizers see any step outside it."""
    program = DSA_SETS[level], operation, variant
    arguments = (program_table(*program), output, *map(Constant, given), message_record(message, context))
    call = Call(f"cs_dsa_{operation}", (*arguments, Buffer(workspace_bytes(*program))))
    return Run(call, output=output, build=DSA_BUILD)


def signing(level, key, message, context=b"", random=bytes(32), variant=STORED):
    return operation_run(
        level, "sign", variant, Buffer(DSA_SETS[level].signature_bytes), (key, random), message, context
    )


def signed(library, *arguments, **options):
    returned, signature = library.run(signing(*arguments, **options))
    return signature if returned & 0xFF else None


def accepts(library, level, key, signature, message, context=b"", variant=SMALLEST):
    key = oracle.expanded_public_key(DSA_SETS[level], key) if variant.matrix == "stored" else key
    run = operation_run(level, "verify", variant, Buffer(1, b"?"), (key, signature), message, context)
    return {b"\0": False, b"\1": True}[library.run(run)[1]]


@pytest.mark.parametrize("level", DSA_SETS)
def test_every_portable_arithmetic_gives_the_known_answers(dsa_library, known_answers, level):
    """Each level takes a third of the programs, among which is every value of every axis."""
    for variant, case in zip(
        PORTABLE[[*DSA_SETS].index(level) :: 3], cycle(known_answers(f"MLDSA/kat_MLDSA_{level}_det_pure", 23))
    ):
        signature, text = case["sm"][: DSA_SETS[level].signature_bytes], (case["msg"], case["ctx"])
        assert accepts(dsa_library, level, case["pk"], signature, *text, variant), variant
        assert not accepts(dsa_library, level, case["pk"], signature, case["msg"], b"", variant), variant
        if variant.matrix in ("stored", "streamed"):
            assert signed(dsa_library, level, case["sk"], *text, variant=variant) == signature, variant


@pytest.mark.parametrize("level", DSA_SETS)
def test_the_oracle_gives_the_known_answers(known_answers, level):
    for case in known_answers(f"MLDSA/kat_MLDSA_{level}_det_pure", 8):
        signer = oracle.Signer.of(DSA_SETS[level], case["xi"])
        assert (signer.private_key, signer.public_key) == (case["sk"], case["pk"])
        assert signer.sign(signer.digest(case["msg"], case["ctx"]), bytes(32)) + case["msg"] == case["sm"]


@pytest.mark.parametrize("level", DSA_SETS)
def test_hedged_signatures_are_those_of_another_library(dsa_library, level):
    random = Random(level)
    key, hedge, context = THEIRS[level].key_derive(random.randbytes(32))[1], random.randbytes(32), random.randbytes(255)
    expected = THEIRS[level]._sign_internal(key, b"\0\xff" + context, hedge)
    assert signed(dsa_library, level, key, b"", context, hedge) == expected


def test_a_key_without_its_seed_is_taken_unless_it_is_damaged():
    public_key, key = ML_DSA_44.key_derive(bytes(32))
    assert oracle.Signer.of(DSA_SETS[44], key).public_key == public_key
    for place in (0, 64, 128, len(key) - 1):
        with pytest.raises(InputError, match="do not belong together"):
            oracle.Signer.of(DSA_SETS[44], key[:place] + bytes([key[place] ^ 1]) + key[place + 1 :])


def test_it_trades_signatures_with_another_library_both_ways(dsa_library):
    theirs, message = MLDSA44PrivateKey.from_seed_bytes(bytes(32)), Random(1).randbytes(5000)
    public = theirs.public_key()
    assert accepts(dsa_library, 44, public.public_bytes_raw(), theirs.sign(message, b"boot"), message, b"boot")
    public.verify(signed(dsa_library, 44, oracle.generate(DSA_SETS[44], bytes(32)), message), message)


def test_a_context_that_is_too_long_is_refused(dsa_library):
    """Its length would wrap to 0, and its bytes pass for the start of the message."""
    public_key, key = ML_DSA_44.key_derive(bytes(32))
    assert signed(dsa_library, 44, key, b"", bytes(256)) is None
    assert not accepts(dsa_library, 44, public_key, signed(dsa_library, 44, key, bytes(256)), b"", bytes(256))


@pytest.mark.parametrize("level", DSA_SETS)
def test_no_changed_signature_or_key_passes(dsa_library, level):
    scheme, random = DSA_SETS[level], Random(2)
    public_key, key = THEIRS[level].key_derive(bytes(32))
    signature = signed(dsa_library, level, key, b"image")
    hints_at = len(signature) - scheme.most_hints - scheme.rows

    def changed(content, place, replacement=None):
        replacement = replacement or bytes([content[place] ^ 1 << random.randrange(8)])
        return content[:place] + replacement + content[place + len(replacement) :]

    places = (
        0,
        scheme.commitment_bytes - 1,
        *random.sample(range(hints_at), 8),
        *range(hints_at, len(signature) - 12, 5),
        *range(len(signature) - 12, len(signature)),
    )
    forged = [
        *(changed(signature, place) for place in places),
        # The same hints, out of order.
        changed(signature, hints_at, signature[hints_at : hints_at + 2][::-1]),
        changed(signature, len(signature) - 1, b"\xff"),
        signature[:hints_at] + bytes(range(scheme.most_hints)) + bytes([scheme.most_hints + 1] * scheme.rows),
    ]
    assert accepts(dsa_library, level, public_key, signature, b"image")
    assert not any(accepts(dsa_library, level, public_key, one, b"image") for one in forged)
    for place in (0, 32, len(public_key) - 1):
        assert not accepts(dsa_library, level, changed(public_key, place), signature, b"image")


@pytest.mark.parametrize("variant", [STORED, SMALLEST], ids=lambda variant: variant.matrix)
def test_a_signature_that_is_right_but_for_its_norm_is_refused(dsa_library, monkeypatch, variant):
    """A signer with a smaller beta lets a response through that lies between the two bounds."""
    public_key, key = ML_DSA_44.key_derive(bytes(32))
    table = program_table(DSA_SETS[44], "sign", STORED)
    monkeypatch.setitem(table.fields, "beta", 50)
    verdicts = []
    for message in (bytes([index]) for index in range(12)):
        signature = signed(dsa_library, 44, key, message)
        largest = abs(2**17 - fields_of(signature[32:-84], 18)).max()
        verdicts.append(accepts(dsa_library, 44, public_key, signature, message, variant=variant))
        assert verdicts[-1] == (largest < 2**17 - 78)
    assert set(verdicts) == {True, False}


def words(values):
    return Buffer(4 * np.size(values), np.asarray(values).astype("<i4").tobytes())


def computed(library, routine, output, *arguments):
    return library.run(Run(Call(f"cs_dsa_{routine}", arguments), output=output))


@pytest.mark.parametrize(("reduction", "layers"), sorted({(one.ntt_reduction, one.ntt_layers) for one in PORTABLE}))
def test_transforms_keep_their_ranges_on_the_largest_inputs(dsa_library, reduction, layers):
    signs = [
        *((-1) ** (np.arange(256) >> shift) for shift in range(9)),
        *np.random.default_rng(3).choice((1, -1), (9, 256)),
    ]
    ways = (
        ("forward", Q - 1, 32 * Q, 1),
        ("inverse", 8 * Q - 1, 0.9 * Q, 2 ** (26 if reduction == "short" else 32) % Q),
    )
    for (way, largest, bound, factor), pattern in product(ways, signs):
        given = words(largest * pattern)
        found = np.frombuffer(computed(dsa_library, f"{way}_{reduction}{layers}", given, given)[1], "<i4")
        assert (found % Q).tolist() == (getattr(oracle.RING, way)(largest * pattern) * factor % Q).tolist()
        assert abs(found).max() < bound


@pytest.mark.parametrize("level", [44, 65])
def test_rounding_and_hints_are_right_on_both_sides_of_every_edge(dsa_library, level):
    gamma2, bits = DSA_SETS[level].gamma2, DSA_SETS[level].high_bits
    edges = [edge + step for edge in range(0, Q, gamma2) for step in range(-2, 3)]
    values = [value for edge in edges for value in (edge, edge - Q) if abs(value) <= 0.9 * Q]
    for w in np.resize(values, (len(values) // 256 + 1, 256)).tolist():
        high, low = zip(*(decompose(value, 2 * gamma2, Q) for value in w), strict=True)
        encoded, given = Buffer(32 * bits), words(w)
        assert computed(dsa_library, f"decompose{bits}", encoded, encoded, given)[1] == packed(np.array(high), bits)
        hinted = np.array([use_hint(1, value, 2 * gamma2, Q) for value in w])
        places = Constant(bytes(range(256)))
        assert computed(dsa_library, f"use_hints{bits}", encoded, encoded, given, places, 256)[1] == packed(
            hinted, bits
        )

        kept = Buffer(1024, computed(dsa_library, f"decompose{bits}", given, encoded, given)[1])
        for step in (1, -1):
            hints = np.array([make_hint(step, value, 2 * gamma2, Q) for value in w], int)
            count, found = computed(dsa_library, "make_hints", kept, kept, words([step] * 256), gamma2)
            assert (count, found[:32]) == (hints.sum(), packed(hints, 1))
        assert (np.frombuffer(kept.content, "<i4") >> 1).tolist() == list(low)


@pytest.mark.parametrize(("value", "place"), list(product((999, -999, 1000, -1000), (0, 255))))
def test_every_bound_is_strict(dsa_library, value, place):
    def passes(routine, *arguments):
        return computed(dsa_library, routine, None, *arguments)[0] & 0xFF == 1

    p, is_below = words(np.eye(256, dtype=int)[place] * value), abs(value) < 1000
    assert passes("is_below", p, 1000) == is_below
    assert passes("lower", words([0] * 256), p, 1000) == passes("lower", words([1] * 256), p, 1000) == is_below
    assert (computed(dsa_library, "make_hints", None, words([0] * 256), p, 1000)[0] <= 256) == is_below
    for bits in (18, 20):
        zeros = Buffer(32 * bits, packed(np.full(256, 1 << bits - 1), bits))
        assert passes(f"add_to_mask{bits}", zeros, p, (1 << bits - 1) - 1000) == is_below


@pytest.mark.parametrize(("level", "sign"), list(product(DSA_SETS, (1, -1))))
def test_the_largest_product_of_a_challenge_and_a_secret_is_exact(dsa_library, level, sign):
    scheme, terms, work = DSA_SETS[level], Buffer(62), Buffer(2048)
    challenge, secret = np.where(np.arange(256) < scheme.weight, sign, 0), np.full(256, scheme.eta)
    listing = Call("cs_dsa_list_terms", (terms, words(challenge), scheme.weight))
    call = Call(
        f"cs_dsa_times_secret{scheme.eta}", (work, terms, Constant(packed(secret - secret, scheme.secret_bits)))
    )
    whole = np.convolve(challenge, np.append(secret, 0))
    found = np.frombuffer(dsa_library.run(Run(call, (listing,), work))[1], "<i4")[:256]
    assert found.tolist() == (whole[:256] - whole[256:]).tolist()


@pytest.mark.parametrize(("level", "rounds"), [(44, 4.25), (65, 5.1), (87, 3.85)])
def test_the_expected_rounds_are_near_those_of_the_standards_table(level, rounds):
    """The table leaves out the hints, and approximates the rest."""
    assert rounds < 1 / (1 - sum(failure_chances(DSA_SETS[level]))) < 1.03 * rounds


def test_the_mean_of_a_row_is_that_of_many_signatures():
    task = SPACE.task(DsaStage(name="sign", space="ml-dsa", operation="sign"), 1)
    rounds = task.rounds(SPACE.configuration(vars(STORED)))
    random, key = Random(4), task.signer.private_key
    sample = trace([signing(44, key, b"", random=random.randbytes(32)) for _ in range(2000)], exact=True)
    modelled = trace(rounds.runs, exact=True)

    def calls(traces, routine):
        is_it = [traces.cells[number].routine == routine for number in traces.cell_numbers]
        return traces.sum_by_run(traces.counts[:, 0] * is_it)

    for routine in ("cs_dsa_commit_stored", "cs_dsa_lower", "cs_dsa_add_to_mask18"):
        assert rounds.weights @ calls(modelled, routine) == pytest.approx(fmean(calls(sample, routine)), rel=0.05)
