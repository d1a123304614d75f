from dataclasses import replace
from itertools import product

import pytest
from gmpy2 import f_mod, invert, mpz
from hypothesis import given
from hypothesis import strategies as st

from cyclescout.families.bignum.stimuli.mp import mod_run
from cyclescout.families.bignum.tables.numbers import constant_limbs, writable_limbs
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.tracer import trace
from tests.support.numbers import LIMB, full_numbers, limbs, numbers

lengths = st.integers(1, 11)


@pytest.fixture(scope="module")
def call(sanitized):
    def run(routine, result, *arguments):
        returned, output = sanitized.run(Run(Call(routine, (result, *arguments)), output=result))
        return returned, int.from_bytes(output, "little")

    return run


@given(st.data(), lengths)
def test_sums_and_differences_carry_through_every_limb(call, data, n):
    a, b = data.draw(numbers(n)), data.draw(numbers(n))
    operands = (constant_limbs(a, n), constant_limbs(b, n), n)
    assert call("cs_mp_add", writable_limbs(n), *operands) == divmod(mpz(a) + b, LIMB**n)
    assert call("cs_mp_sub", writable_limbs(n), *operands) == (a < b, f_mod(a - b, LIMB**n))


@given(st.data(), lengths)
def test_comparison_gives_the_sign_of_the_difference(sanitized, data, n):
    a = data.draw(numbers(n))
    b = data.draw(st.just(a) | st.just(a ^ 1) | numbers(n))
    returned, _ = sanitized.run(Run(Call("cs_mp_compare", (constant_limbs(a, n), constant_limbs(b, n), n))))
    assert returned == ((a > b) - (a < b)) % LIMB


@given(st.data(), lengths, limbs)
def test_a_row_returns_the_limb_that_does_not_fit(call, data, n, x):
    r, a = data.draw(numbers(n)), data.draw(numbers(n))
    assert call("cs_mp_addmul_1", writable_limbs(n, r), constant_limbs(a, n), n, x) == divmod(r + mpz(a) * x, LIMB**n)
    borrow, low = call("cs_mp_submul_1", writable_limbs(n, r), constant_limbs(a, n), n, x)
    assert low - borrow * LIMB**n == r - mpz(a) * x


@given(st.data(), lengths, st.integers(1, 31))
def test_shifts_work_in_place(call, data, n, bits):
    a = data.draw(numbers(n))
    left, right = writable_limbs(n, a), writable_limbs(n, a)
    assert call("cs_mp_shift_left", left, left, n, bits) == divmod(mpz(a) << bits, LIMB**n)
    assert call("cs_mp_shift_right", right, right, n, bits)[1] == mpz(a) >> bits


@given(st.data(), lengths, lengths)
def test_products_of_any_two_lengths(call, data, an, bn):
    a, b = data.draw(numbers(an)), data.draw(numbers(bn))
    result = writable_limbs(an + bn, LIMB ** (an + bn) - 1)
    assert call("cs_mp_mul", result, constant_limbs(a, an), an, constant_limbs(b, bn), bn)[1] == mpz(a) * b


@given(st.data(), st.integers(2, 13))
def test_karatsuba_and_the_low_product_agree_with_gmp(call, data, n):
    a, b = data.draw(numbers(n)), data.draw(numbers(n))
    operands = (constant_limbs(a, n), constant_limbs(b, n), n)
    assert call("cs_mp_karatsuba", writable_limbs(2 * n), *operands, writable_limbs(2 * n))[1] == mpz(a) * b
    assert call("cs_mp_mul_low", writable_limbs(n), *operands)[1] == mpz(a) * b % LIMB**n


@given(st.data(), lengths)
def test_the_negated_inverse(call, data, n):
    a = data.draw(numbers(n)) | 1
    _, found = call("cs_mp_negated_inverse", writable_limbs(n), constant_limbs(a, n), n, writable_limbs(n))
    assert found == LIMB**n - invert(a, LIMB**n)


@given(st.binary(min_size=1, max_size=21))
def test_bytes_are_big_endian(sanitized, call, content):
    n, back = -(-len(content) // 4), Buffer(len(content))
    value = int.from_bytes(content)
    assert call("cs_mp_from_bytes", writable_limbs(n), Constant(content), len(content))[1] == value
    assert (
        sanitized.run(Run(Call("cs_mp_to_bytes", (back, constant_limbs(value, n), len(content))), (), back))[1]
        == content
    )


@given(st.data(), lengths, lengths)
def test_remainders_of_any_two_lengths(sanitized, data, an, dn):
    d = data.draw(full_numbers(dn))
    near_a_multiple = st.tuples(numbers(max(1, an - dn)), st.integers(-1, 1)).map(lambda pair: pair[0] * d + pair[1])
    a = data.draw(numbers(an) | near_a_multiple) % LIMB**an
    _, output = sanitized.run(mod_run(a, an, d, dn))
    assert int.from_bytes(output, "little") == f_mod(a, d)


def test_division_survives_each_of_its_rare_corrections(sanitized):
    edges = (0, LIMB // 2, LIMB - 1)
    divisors = [top << 64 | middle << 32 | low for top in edges[1:] for middle, low in product(edges, (0, 1, LIMB - 1))]
    quotients = [high << 32 | low for high, low in product((1, *edges), repeat=2)]
    cases = [(max(0, d * q + offset), d) for d in divisors for q in quotients for offset in (-1, 0, d - 1)]
    runs = [mod_run(a, 5, d, 3) for a, d in cases]
    for run, (a, d) in zip(runs, cases, strict=True):
        assert int.from_bytes(sanitized.run(run)[1], "little") == f_mod(a, d)

    traces = trace([replace(run, build=PAPER_RSA) for run in runs])
    dividing = [traces.cells[number].routine == "cs_mp_divide" for number in traces.cell_numbers]
    seen = dict(zip(traces.features["cs_mp_divide"].events, traces.counts[dividing].sum(axis=0)[1:], strict=True))
    assert min(seen["corrections"], seen["add_backs"], seen["full_digits"], seen["zero_digits"]) > 0


def test_the_sanitizers_notice_an_overrun(sanitized):
    with pytest.raises(AssertionError, match="a sanitizer stopped"):
        sanitized.run(Run(Call("cs_mp_zero", (writable_limbs(3), 4))))
