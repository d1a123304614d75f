from dataclasses import replace
from random import Random
from statistics import fmean, quantiles

import pyhsslms
import pytest

from cyclescout.explorer import Options, explore, read_key
from cyclescout.export import export_c
from cyclescout.families.hash_signatures.signing import Scheme, Signed
from cyclescout.families.hash_signatures.tables import CHAINS, LMS_BUILD, program_table, verification
from cyclescout.native.tracer import trace
from tests.support.sanitized import SanitizedLibrary

TABLE = program_table(1, "shared")


@pytest.fixture(scope="module")
def accepts():
    """Under the sanitizers, which see any read past a short signature."""
    library = SanitizedLibrary(LMS_BUILD)

    def verdict(signed, table=TABLE):
        _, output = library.run(replace(verification(table, signed), expected=None))
        return {b"\0": False, b"\1": True}[output]

    yield verdict
    library.close()


def their_verdict(signed):
    return pyhsslms.HssPublicKey.deserialize(signed.key).verify(signed.message, signed.signature)


@pytest.mark.parametrize(("levels", "width"), [(1, 1), (2, 2), (1, 4), (1, 8)])
def test_every_chain_accepts_what_another_library_signed(accepts, levels, width):
    types = {"lms_type": pyhsslms.lms_sha256_m32_h5, "lmots_type": getattr(pyhsslms, f"lmots_sha256_n32_w{width}")}
    private = pyhsslms.HssPrivateKey(levels=levels, **types)
    # With the 54 bytes before them, these end on either side of the padding's limit, and of a block's.
    for length in (0, 1, 2, 10, 200):
        signed = Signed(private.publicKey().serialize(), private.sign(bytes(length)), bytes(length))
        assert [accepts(signed, program_table(16, chain)) for chain in CHAINS] == [True] * 3


@pytest.mark.parametrize("scheme", [Scheme(25, 1), Scheme(20, 2, 8), Scheme(15, 4, 2), Scheme(10, 8)])
def test_our_signatures_are_valid_for_another_library_too(accepts, scheme):
    signed = scheme.sign(Random(1), b"an image")
    assert (their_verdict(signed), accepts(signed), len(signed.signature)) == (True, True, scheme.signature_bytes)


def test_no_changed_or_cut_signature_key_or_message_passes(accepts):
    random = Random(2)
    signed = Scheme(5, 4, 2).sign(random, b"an image")
    tree_bytes = (len(signed.signature) - 60) // 2
    fields = [*range(48), *range(tree_bytes - 164, tree_bytes - 156), *range(tree_bytes, tree_bytes + 72)]

    def flipped(content, place):
        return content[:place] + bytes([content[place] ^ 1 << random.randrange(8)]) + content[place + 1 :]

    places = [*fields, *random.sample(range(len(signed.signature)), 60)]
    lengths = (0, 3, 4, 12, tree_bytes + 4, tree_bytes + 59, tree_bytes + 60, len(signed.signature) - 1)
    spoilt = [
        *(replace(signed, signature=flipped(signed.signature, place)) for place in places),
        *(replace(signed, signature=signed.signature[:length]) for length in lengths),
        *(replace(signed, key=flipped(signed.key, place)) for place in range(60)),
        replace(signed, signature=signed.signature + b"\0"),
        replace(signed, message=b"an imagf"),
        replace(signed, key=bytes(4) + signed.key[4:], signature=b"\xff" * 4 + signed.signature[4:]),
    ]
    assert accepts(signed)
    assert not any(map(accepts, spoilt))


def test_the_mean_and_the_percentile_are_those_of_many_signatures():
    scheme, random = Scheme(5, 4), Random(3)

    def steps_taken(signatures):
        traces = trace([verification(TABLE, signed) for signed in signatures], exact=True)
        is_chain = [traces.cells[number].routine == CHAINS["shared"] for number in traces.cell_numbers]
        return traces.sum_by_run(traces.counts[:, 1] * is_chain).tolist()

    sample = steps_taken([scheme.sign(random, b"") for _ in range(1000)])
    mean, slow = steps_taken([scheme.sign(random, b"", steps) for steps in scheme.mean_and_slow_steps])
    assert mean == pytest.approx(fmean(sample), rel=0.015)
    assert slow == pytest.approx(quantiles(sample, n=100)[-1], rel=0.03)


def test_a_users_key_sets_the_scheme_and_the_winner_is_exported():
    key = read_key(Scheme(15, 4, 2).sign(Random(4), b"").key)
    result = explore("lms", "ibex", Options(key=key, verify="all"))
    (stage,) = result.stages
    assert [(used.parameter_set, used.source) for used in result.inputs] == [("lms-h15-w4", "--key")]
    assert len(stage.ranking) == 9
    assert stage.accuracy.worst_error_percent < 0.5
    assert stage.winner.deployable
    assert stage.winner.cycles < stage.winner.p99_cycles < 1.3 * stage.winner.cycles
    assert "cyclescout_stage_verify_verify" in export_c(result).files["include/cyclescout.h"]
