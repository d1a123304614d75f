from dataclasses import replace
from random import Random

import numpy as np
import pytest
from gmpy2 import next_prime, powmod

from cyclescout.common.errors import MismatchError
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.families.paper_rsa.tables.multipliers import multiplier
from cyclescout.families.paper_rsa.tables.rsa_programs import RsaExponentiation, RsaProgram
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.tracer import Cell, Traces, trace

EXPONENT = 0b1011_0000_0000_0000_0000_0110_0000_0000_0000_0001


def rsa_run(key, blocks, algorithm=2, crt="none", remembers=False, cached=False):
    program = RsaProgram(multiplier(algorithm, 32, cached), "left-to-right", crt, 2, remembers)
    expected = b"".join(int(powmod(block, key.exponent, key.n)).to_bytes(key.n_bytes) for block in blocks)
    data = Constant(b"".join(block.to_bytes(8) for block in blocks))
    return program.run(key, data, Buffer(len(expected)), expected, "the run")


def key_of(bits, exponent=EXPONENT):
    random = Random(bits)
    p, q = (int(next_prime(random.getrandbits(size) | 3 << size - 2)) for size in (bits // 2, bits - bits // 2))
    return RsaExponentiation(p, q, exponent)


def counts(traces, run=0):
    rows = np.flatnonzero(traces.runs == run)
    return {traces.cells[traces.cell_numbers[row]]: traces.counts[row].tolist() for row in rows}


def test_a_trace_counts_calls_by_caller_and_size():
    product = Call("cs_mp_mul", (writable_limbs(16), constant_limbs(5, 7), 7, constant_limbs(3, 9), 9))
    assert {cell: row[0] for cell, row in counts(trace([Run(product, build=PAPER_RSA)])).items()} == {
        Cell(None, "cs_mp_mul", ()): 1,
        Cell("cs_mp_mul", "cs_mp_zero", (7,)): 1,
        Cell("cs_mp_mul", "cs_mp_add_rows", (9,)): 1,
        Cell("cs_mp_add_rows", "cs_mp_addmul_4", (7,)): 2,
        Cell("cs_mp_add_rows", "cs_mp_addmul_1", (7,)): 1,
    }


@pytest.mark.parametrize("exact", [False, True])
def test_events_follow_the_exponent_and_repeated_blocks_count_each_time(exact):
    found = counts(trace([rsa_run(key_of(256), [7, 8, 7])], exact=exact))
    squarings, multiplications = EXPONENT.bit_length() - 1, EXPONENT.bit_count() - 1
    assert found["cs_rsa_plain", "cs_modexp_left_to_right", ()][:3] == [3, 3 * squarings, 3 * multiplications]
    assert found["cs_reduce_digits", "cs_mp_addmul_1", (8,)][0] == pytest.approx(
        3 * 8 * (squarings + multiplications + 1)
    )


def test_cache_hits_are_counted_on_the_real_values():
    found = counts(trace([rsa_run(key_of(256), [7, 8, 7, 7, 9], remembers=True)]))
    assert found["cs_rsa_cached", "cs_cache_find", ()][:2] == [5, 2]


def test_shared_work_gives_each_program_the_trace_that_it_has_alone():
    key = key_of(320)
    runs = [rsa_run(key, [5, 6], crt=crt, remembers=remembers) for crt in ("src", "mrc") for remembers in (False, True)]
    together = trace(runs, exact=True)
    for index, run in enumerate(runs):
        assert counts(together, index) == counts(trace([run], exact=True))


@pytest.mark.parametrize("bits", [96, 100, 160, 255, 512, 513, 1000, 1024, 1056])
@pytest.mark.parametrize("algorithm", [1, 3, 4])
def test_sampling_takes_right_values_from_fast_arithmetic_at_any_length(bits, algorithm):
    # `trace` raises unless every sample and the output agree.
    traces = trace([rsa_run(key_of(bits), [0, 1, 2, 2**64 - 1], algorithm)])
    assert counts(traces)[None, "cs_rsa_blocks", ()][1] == 4


@pytest.mark.parametrize("bits", [255, 416, 1024])
@pytest.mark.parametrize("algorithm", [1, 2, 3, 4])
def test_sampled_exponentiations_keep_the_cache_hits_of_blocks_whose_powers_recur(bits, algorithm):
    key = key_of(bits, Random(1).getrandbits(250) | 1 << 249)
    blocks = [2**63 + 5, 0, 2**62 + 9, 2**62 + 9, 1, 3, 2**63 + 5]
    runs = [rsa_run(key, blocks, algorithm, cached=True)]

    def look_ups_and_hits(exact):
        found = counts(trace(runs, exact=exact))
        return np.sum([row[:2] for cell, row in found.items() if cell.routine == "cs_cache_find"], axis=0)

    sampled, exact = look_ups_and_hits(False), look_ups_and_hits(True)
    assert exact[1] > 700
    assert sampled.tolist() == pytest.approx(exact.tolist(), abs=2)


@pytest.mark.parametrize("scan", ["left-to-right", "right-to-left"])
def test_a_sampled_exponentiation_enters_its_own_block_and_counts_the_rest_once(scan):
    key, message = key_of(512, Random(1).getrandbits(250) | 1 << 249), Random(2).randbytes(32)

    def run(limbs):
        blocks = [int.from_bytes(message[at : at + 4 * limbs]) for at in range(0, 32, 4 * limbs)]
        expected = b"".join(int(powmod(block, key.exponent, key.n)).to_bytes(key.n_bytes) for block in blocks)
        program = RsaProgram(multiplier(2, 32, False), scan, "none", limbs, False)
        return program.run(key, Constant(message), Buffer(len(expected)), expected)

    def outer(traces):
        found = counts(traces, run=1).items()
        return {cell: row for cell, row in found if "modexp" in f"{cell}" or "enter" in f"{cell}"}

    runs = [run(8), run(2)]
    assert outer(trace(runs)) == outer(trace(runs, exact=True)) != {}


def hits(traces, run):
    found = counts(traces, run).items()
    return sum(row[1] for cell, row in found if cell.routine == "cs_cache_find" and cell.caller != "cs_rsa_cached")


@pytest.mark.parametrize("algorithm", [1, 3, 4])
@pytest.mark.parametrize("first_remembers", [False, True])
@pytest.mark.parametrize("again", [lambda block: block, lambda block: block**2], ids=["itself", "its square"])
def test_skipped_short_exponentiations_lose_no_cache_hit(algorithm, first_remembers, again):
    key, blocks = key_of(256, 65537), [Random(place).getrandbits(31) for place in range(12)]
    blocks.append(again(blocks[-1]))
    runs = [rsa_run(key, blocks, algorithm, remembers=first_remembers), rsa_run(key, blocks, algorithm, cached=True)]
    assert hits(trace(runs), 1) == hits(trace(runs, exact=True), 1) > 0


@pytest.mark.parametrize("cached", [False, True])
def test_skipped_short_exponentiations_keep_each_final_subtraction(cached):
    key, blocks = key_of(256, 65537), [Random(place).getrandbits(64) for place in range(40)]
    runs = [rsa_run(key, blocks, 2), rsa_run(key, blocks, 3, cached=cached)]
    subtraction = ("cs_mp_reduce_once", "cs_mp_sub", (8,))
    assert counts(trace(runs), 1)[subtraction] == pytest.approx(counts(trace(runs, exact=True), 1)[subtraction])


@pytest.mark.parametrize("scan", ["left-to-right", "right-to-left"])
@pytest.mark.parametrize("algorithm", [2, 4])
@pytest.mark.parametrize(
    "exponent",
    [Random(3).getrandbits(500), 1 << 499 | 1, Random(4).getrandbits(150) << 300, 2**180 - 1],
    ids=["random", "sparse", "even", "short"],
)
def test_the_sampled_steps_of_an_exponentiation_stand_for_all(scan, algorithm, exponent):
    key, block = key_of(512, exponent), 2**63 + 12345
    expected = int(powmod(block, exponent, key.n)).to_bytes(key.n_bytes)
    program = RsaProgram(multiplier(algorithm, 32, False), scan, "none", 2, False)
    run = program.run(key, Constant(block.to_bytes(8)), Buffer(len(expected)), expected)

    def multiplications_and_rows(traces):
        calls = {routine: sum(shapes.values()) for routine, shapes in traces.calls_by_shape().items()}
        return calls["cs_modmul_separate"], calls["cs_mp_addmul_4"] + calls["cs_mp_submul_1"]

    sampled, exact = (multiplications_and_rows(trace([run], exact=exact)) for exact in (False, True))
    assert sampled[0] == pytest.approx(exact[0])
    assert sampled[1] == pytest.approx(exact[1], rel=0.02)


def test_a_long_exponentiation_whose_first_steps_go_wrong_is_named():
    run = rsa_run(key_of(256, Random(1).getrandbits(250) | 1 << 249), [7])
    table, *rest = run.call.arguments
    # Each kernel keeps its contract, but the result stays in Montgomery's form.
    broken = Record("cs_multiplier", {**table.fields["multiplier"].fields, "leave": Symbol("cs_plain_leave")})
    call = Call(run.call.routine, (Record(table.c_type, {**table.fields, "multiplier": broken}), *rest))
    with pytest.raises(MismatchError, match="cs_modexp_left_to_right gave a wrong result in the run"):
        trace([replace(run, call=call)])


def test_a_wrong_result_fails_the_run():
    run = rsa_run(key_of(256), [7])
    with pytest.raises(MismatchError, match="the run gave a wrong result when run natively"):
        trace([replace(run, expected=bytes(len(run.expected)))])


def test_a_kernel_that_breaks_its_contract_is_named():
    run = rsa_run(key_of(256), [7], algorithm=1)
    table, *rest = run.call.arguments
    # With too short an inverse, Algo 1's quotient is wrong.
    broken = Record("cs_multiplier", {**table.fields["multiplier"].fields, "digit_bits": 32})
    call = Call(run.call.routine, (Record(table.c_type, {**table.fields, "multiplier": broken}), *rest))
    with pytest.raises(MismatchError, match="cs_montgomery_cancel gave a wrong result in the run"):
        trace([replace(run, call=call)])


def test_traces_survive_being_stored():
    traces = trace([rsa_run(key_of(256), [7], algorithm=5)])
    restored = Traces.from_bytes(traces.to_bytes())
    assert counts(restored) == counts(traces)
    assert restored.features == traces.features
