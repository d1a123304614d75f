"""Ways to call block ciphers, their modes, and stream ciphers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from random import Random

from cyclescout.families.ciphers.stimuli.ways import Way, calling, random_bytes, some_length
from cyclescout.families.ciphers.symmetric import block_ciphers, stream_ciphers
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant, uses_inverse
from cyclescout.families.ciphers.symmetric.declaration import Message
from cyclescout.families.ciphers.symmetric.stream_ciphers import STREAM_UNIT_BYTES, StreamCipher, StreamVariant
from cyclescout.native.calls import Buffer, Run

_LONG_CALL_BLOCKS = 32


def block_cipher_ways(cipher: BlockCipher) -> Iterator[Way]:
    for variant, inverse in product(cipher.variants, (False, True)):
        yield from _direction_ways(cipher, variant, inverse)
        for mode in cipher.modes:
            yield from _mode_ways(cipher, variant, mode, inverse)


def long_call_ways(cipher: BlockCipher) -> Iterator[Way]:
    """Where blocks overlap, the first few say little of what each further one costs."""
    for variant, inverse in product(cipher.variants, (False, True)):
        yield from _direction_ways(cipher, variant, inverse, _LONG_CALL_BLOCKS // variant.lanes * variant.lanes)


def _direction_ways(cipher: BlockCipher, variant: BlockVariant, inverse: bool, more_blocks: int = 0) -> Iterator[Way]:
    direction = variant.direction(inverse)

    def set_key(random: Random, key_bytes: int) -> Run:
        return Run(cipher.key_setup(variant, Message("ecb", b"", random.randbytes(key_bytes), decrypting=inverse)))

    def process(random: Random, key_bytes: int) -> Run:
        keying, count = set_key(random, key_bytes).call, more_blocks + some_length(random, variant.lanes, 4)
        size = count * cipher.block_bytes
        data = random_bytes(random, size)
        return calling(direction.process, keying.arguments[0], Buffer(size), data, count, after=[keying])

    yield Way(direction.set_key, set_key, cipher.key_bits)
    yield Way(direction.process, process, cipher.key_bits)


def _mode_ways(cipher: BlockCipher, variant: BlockVariant, mode: str, decrypting: bool) -> Iterator[Way]:
    routine, scratch_bytes = cipher.mode_routine(variant, mode, decrypting)
    batch = cipher.batch_bytes(variant) // cipher.block_bytes
    inverse = uses_inverse(mode, decrypting)

    def draw(random: Random, key_bytes: int) -> Message:
        many, few = some_length(random, batch, 2), random.randint(1, 3)
        blocks, streams = (few, many) if "across" in routine else (many, few)
        message = cipher.random_message(random, mode, key_bytes, blocks * cipher.block_bytes, streams)
        return replace(message, decrypting=decrypting)

    def in_mode(random: Random, key_bytes: int) -> Run:
        message = draw(random, key_bytes)
        keying = cipher.key_setup(variant, message)
        arguments = (keying.arguments[0], Buffer(len(message.data)), message.record, Buffer(scratch_bytes))
        return calling(routine, cipher.cipher_table(variant, inverse), *arguments, after=[keying])

    def whole(random: Random, key_bytes: int) -> Run:
        message = cipher.random_message(random, mode, key_bytes, cipher.block_bytes, 1)
        return cipher.run(variant, replace(message, decrypting=decrypting))

    yield Way(routine, in_mode, cipher.key_bits)
    yield Way(block_ciphers.ENTRY, whole, cipher.key_bits)


def stream_cipher_ways(cipher: StreamCipher) -> Iterator[Way]:
    for variant in cipher.variants:
        yield from _stream_ways(cipher, variant)


def _stream_ways(cipher: StreamCipher, variant: StreamVariant) -> Iterator[Way]:
    def set_key(random: Random, key_bytes: int) -> Run:
        return Run(cipher.key_setup(variant, cipher.random_message(random, cipher.default_mode, key_bytes, 0, 1)))

    def process(random: Random, key_bytes: int) -> Run:
        keying, size = set_key(random, key_bytes).call, some_length(random, STREAM_UNIT_BYTES, 4)
        data = random_bytes(random, size)
        return calling(variant.process, keying.arguments[0], Buffer(size), data, size, after=[keying])

    def whole(random: Random, key_bytes: int) -> Run:
        return cipher.run(variant, cipher.random_message(random, cipher.default_mode, key_bytes, STREAM_UNIT_BYTES, 1))

    for routine, make in ((variant.set_key, set_key), (variant.process, process), (stream_ciphers.ENTRY, whole)):
        yield Way(routine, make, cipher.key_bits)
