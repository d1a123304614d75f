"""Ways to call hashes and HMAC."""

from collections.abc import Iterator
from functools import partial
from random import Random

from cyclescout.families.ciphers.stimuli.ways import Way, calling, random_bytes, some_length
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant
from cyclescout.native.calls import Buffer, Run


def hash_ways(function: Hash) -> Iterator[Way]:
    for variant in function.variants:
        yield from _variant_ways(function, variant)


def _variant_ways(function: Hash, variant: HashVariant) -> Iterator[Way]:
    table, lanes, writer = function.table(variant), variant.lanes, f"cs_write_{function.words}"
    state_bytes, block_bytes = function.state_bytes, function.block_bytes
    scratch_bytes = function.scratch_bytes(variant)

    def compress(random: Random, key_bytes: int) -> Run:
        size, states = block_bytes * random.randint(1, 4), random.randbytes(lanes * state_bytes)
        return calling(variant.compress, Buffer(len(states), states), random_bytes(random, lanes * size), size, size)

    def write(random: Random, key_bytes: int) -> Run:
        size = state_bytes * random.randint(1, 4)
        return calling(writer, Buffer(size), random_bytes(random, size), size)

    def finish(random: Random, key_bytes: int) -> Run:
        size = random.choice((some_length(random, block_bytes, 1), block_bytes * random.randint(1, 2) - 3))
        state, data = random_bytes(random, state_bytes), random_bytes(random, lanes * size)
        digests = Buffer(lanes * state_bytes)
        return calling("cs_hash_finish", table, state, 0, digests, data, size, size, Buffer(scratch_bytes))

    def set_key(random: Random, key_bytes: int) -> Run:
        call = function.key_setup(variant, function.random_message(random, "hmac", key_bytes, 0, 1))
        assert call
        return Run(call)

    def authenticate(random: Random, key_bytes: int) -> Run:
        pads, data = random_bytes(random, 2 * state_bytes), random_bytes(random, lanes * 16)
        return calling("cs_hmac", table, pads, Buffer(lanes * state_bytes), data, 16, Buffer(scratch_bytes))

    def whole(mode: str, random: Random, key_bytes: int) -> Run:
        return function.run(variant, function.random_message(random, mode, key_bytes, 16, lanes * random.randint(1, 3)))

    yield Way(variant.compress, compress)
    yield Way(writer, write)
    yield Way("cs_hash_finish", finish)
    yield Way(function.entry, partial(whole, "digest"))
    if "hmac" in function.modes:
        yield Way("cs_hmac_set_key", set_key, function.key_bits)
        yield Way("cs_hmac", authenticate)
        yield Way("cs_hmac_message", partial(whole, "hmac"), (function.default_key_bits,))
