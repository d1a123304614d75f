import re
from itertools import product

import pytest
from gmpy2 import next_prime, powmod
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.families.bignum.stimuli.operands import STRUCT_BYTES
from cyclescout.families.bignum.tables.numbers import constant_limbs, number_record, writable_limbs
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.families.paper_rsa.tables.multipliers import CACHE_SLOTS, all_multipliers, cache_limbs, multiplier
from cyclescout.families.paper_rsa.tables.rsa_programs import RECOMBINATIONS, SCANS, RsaExponentiation, RsaProgram
from cyclescout.native.calls import Buffer, Call, Constant, Run
from tests.support.numbers import LIMB, full_numbers, numbers

MULTIPLIERS = all_multipliers()


def name_of(chosen):
    method = chosen.method
    return f"{(method.multiply or method.reduce).routine}-{method.digit_bits}{'-cached' * chosen.cached}"


def blocks_run(program, key, blocks):
    data = b"".join(block.to_bytes(4 * program.block_limbs) for block in blocks)
    expected = b"".join(int(powmod(block, key.exponent, key.n)).to_bytes(key.n_bytes) for block in blocks)
    return program.run(key, Constant(data), Buffer(len(expected)), expected)


@pytest.mark.parametrize("chosen", MULTIPLIERS, ids=name_of)
@settings(max_examples=20)
@given(data=st.data(), n=st.integers(1, 9) | st.sampled_from([17, 24, 25]), scan=st.sampled_from(list(SCANS.values())))
def test_every_multiplier_exponentiates_edge_values_modulo_edge_moduli(sanitized, chosen, data, n, scan):
    m = max(3, data.draw(full_numbers(n)) | 1)
    base = data.draw(st.sampled_from([0, 1, m - 1, m]) | numbers(n))
    exponent = data.draw(st.sampled_from([1, 2, 3, LIMB, LIMB + 1]) | st.integers(1, 300))
    struct, result = Buffer(STRUCT_BYTES), writable_limbs(n)
    memory = writable_limbs(chosen.kept_limbs(n) + n)
    opening = Call("cs_modulus_open", (struct, chosen.table, constant_limbs(m, n), n, memory))
    scratch = writable_limbs(n + chosen.scratch_limbs(n, n))
    call = Call(scan, (result, constant_limbs(base, n), n, number_record(exponent), struct, scratch))
    assert int.from_bytes(sanitized.run(Run(call, (opening,), result))[1], "little") == powmod(base, exponent, m)


@pytest.mark.parametrize("crt", RECOMBINATIONS)
@pytest.mark.parametrize(("p_bits", "q_bits"), [(96, 96), (97, 95), (40, 150), (150, 40), (65, 128)])
def test_recombination_holds_for_any_primes_and_for_their_multiples(sanitized, crt, p_bits, q_bits):
    p, q = int(next_prime(3 << p_bits - 2)), int(next_prime(7 << q_bits - 3))
    key = RsaExponentiation(p, q, 65537)
    blocks = [0, 1, key.n - 1, p, q, 3 * p, q * (p - 1), p - 1, 1, 0]
    for algorithm, remembers in product((1, 3, 4, 5), (False, True)):
        program = RsaProgram(multiplier(algorithm, 64, not remembers), "left-to-right", crt, key.limbs[0], remembers)
        run = blocks_run(program, key, blocks)
        assert sanitized.run(run)[1] == run.expected


def test_a_full_cache_evicts_and_colliding_keys_stay_apart(sanitized):
    key = RsaExponentiation(int(next_prime(3 << 62)), int(next_prime(7 << 61)), 3)
    program = RsaProgram(multiplier(2, 32, False), "left-to-right", "none", 2, remembers_blocks=True)
    same_sum = [place << 32 | 99 - place for place in range(12)]
    run = blocks_run(program, key, [*same_sum, *range(4 * CACHE_SLOTS), *same_sum, *range(4 * CACHE_SLOTS)])
    assert sanitized.run(run)[1] == run.expected


def test_the_cache_keeps_what_python_reserves_for_it(sanitized):
    opening = Call("cs_cache_open", (Buffer(STRUCT_BYTES), memory := writable_limbs(cache_limbs(5, 4)), 3, 2, 4))
    finds = [
        Call("cs_cache_find", (opening.arguments[0], constant_limbs(key, 3), constant_limbs(key, 2), Buffer(8)))
        for key in range(1, 8 * CACHE_SLOTS)
    ]
    found_again, tags = sanitized.run(Run(finds[-1], (opening, *finds), memory))
    assert found_again & 0xFF == 1
    assert all(tags[4 * slot] & 1 for slot in range(CACHE_SLOTS))


@pytest.mark.parametrize(
    "record",
    [
        MULTIPLIERS[0].table,
        RsaProgram(MULTIPLIERS[0], "left-to-right", "none", 1, False).table,
        RsaExponentiation(11, 13, 7).record,
        number_record(1),
    ],
    ids=lambda record: record.c_type,
)
def test_records_list_their_fields_as_the_headers_do(record):
    headers = re.sub(
        r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in PAPER_RSA.files.values() if path.suffix == ".h")
    )
    body = re.search(r"typedef struct \{([^{}]*)\} " + record.c_type + ";", headers)[1]
    assert re.findall(r"(\w+)[,;]", body) == list(record.fields)
