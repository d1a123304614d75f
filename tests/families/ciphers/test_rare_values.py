"""Paths that random keys and data almost never take."""

from itertools import product
from random import Random

import pytest

from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.native.tracer.group import GroupTracer
from tests.support.symmetric import both_ways, idea_edges


def assert_agrees_with_oracle(cipher, messages):
    tracer = GroupTracer(cipher.build)
    for variant, message in product(cipher.variants, messages):
        for each, expected in both_ways(cipher, message, cipher.expected(message)):
            assert tracer.output(cipher.run(variant, each)) == expected


def test_idea_takes_zero_for_65536_in_keys_and_data():
    assert_agrees_with_oracle(primitives()["idea"], idea_edges(50))


@pytest.mark.parametrize(("name", "keys_per_length"), [("mars", 20), ("fox128", 1), ("blowfish", 1), ("rc4", 1)])
def test_every_length_of_key_is_set_up_right(name, keys_per_length):
    # MARS repairs a long run of equal bits in about one key of three.
    cipher, random = primitives()[name], Random(name)
    lengths = [*cipher.key_bits] * keys_per_length
    assert_agrees_with_oracle(
        cipher, [cipher.random_message(random, cipher.modes[0], bits // 8, 32, 1) for bits in lengths]
    )
