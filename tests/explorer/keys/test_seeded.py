import pytest
from gmpy2 import is_prime
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.explorer.keys import stand_in_key
from cyclescout.families.bignum.keys import RsaKeyShape, seeded_rsa_key


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    bits=st.integers(512, 700),
    p_bits=st.integers(32, 480),
    spare_bit=st.booleans(),
    exponent=st.sampled_from([3, 3 * 5 * 7 * 11 * 13, 65537]) | st.integers(1, 2**500).map(lambda k: 2 * k + 1),
)
def test_a_stand_in_is_a_working_key_of_the_shape(bits, p_bits, spare_bit, exponent):
    q_bits = bits - p_bits + spare_bit
    key = stand_in_key(RsaKeyShape(bits=bits, exponent=exponent, prime_bits=(p_bits, q_bits)), "1")
    assert (key.p.bit_length(), key.q.bit_length(), (key.p * key.q).bit_length()) == (p_bits, q_bits, bits)
    assert all(map(is_prime, (key.p, key.q)))
    assert pow(pow(0xC0FFEE, exponent, key.n), key.d, key.n) == 0xC0FFEE


@pytest.mark.parametrize("bits", [512, 665])
def test_a_balanced_shape_gets_the_key_that_its_size_alone_would(bits):
    assert stand_in_key(RsaKeyShape.balanced(bits), "7").n == seeded_rsa_key(bits, 65537, "7").n


def test_seeds_give_different_keys_with_the_primes_in_both_orders():
    keys = [seeded_rsa_key(512, 65537, str(seed)) for seed in range(12)]
    assert len({key.n for key in keys}) == 12
    assert {key.p < key.q for key in keys} == {True, False}
