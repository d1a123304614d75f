"""Ways to call authenticated encryption. Those for its cipher come from the cipher's own declaration."""

from collections.abc import Iterator
from functools import partial
from random import Random

from cyclescout.families.ciphers.stimuli.ways import Way, calling, random_bytes, some_length
from cyclescout.families.ciphers.symmetric.aeads import TAG_BYTES, Aead, AeadVariant, Authenticator
from cyclescout.families.ciphers.symmetric.declaration import Message
from cyclescout.native.calls import Buffer, Run, Symbol

_BLOCK_BYTES = 16


def aead_ways(aead: Aead) -> Iterator[Way]:
    for variant in aead.variants:
        yield from _authenticator_ways(variant.authenticator)
        yield from _variant_ways(aead, variant)


def _authenticator_ways(own: Authenticator) -> Iterator[Way]:
    def set_key(random: Random, key_bytes: int) -> Run:
        return calling(own.set_key, Buffer(own.context_bytes), random_bytes(random, _BLOCK_BYTES))

    def absorb(random: Random, key_bytes: int) -> Run:
        keying, count = set_key(random, key_bytes).call, random.randint(1, 8)
        data = random_bytes(random, count * _BLOCK_BYTES)
        return calling(own.absorb, keying.arguments[0], data, count, after=[keying])

    def absorb_padded(random: Random, key_bytes: int) -> Run:
        keying, size = set_key(random, key_bytes).call, some_length(random, _BLOCK_BYTES, 1)
        arguments = (Symbol(own.absorb), keying.arguments[0], random_bytes(random, size), size)
        return calling("cs_absorb_padded", *arguments, after=[keying])

    yield from (Way(own.set_key, set_key), Way(own.absorb, absorb), Way("cs_absorb_padded", absorb_padded))


def _variant_ways(aead: Aead, variant: AeadVariant) -> Iterator[Way]:
    def draw(random: Random, key_bytes: int, opens: bool) -> Message:
        message = aead.random_message(random, aead.default_mode, key_bytes, _BLOCK_BYTES, 1)
        return aead.to_decrypt(message) if opens else message

    def set_key(random: Random, key_bytes: int) -> Run:
        return Run(aead.key_setup(variant, draw(random, key_bytes, opens=False)))

    def step(routine: str, random: Random, key_bytes: int) -> Run:
        message = draw(random, key_bytes, opens=routine == "cs_aead_open")
        keyed, output = aead.key_setup(variant, message), Buffer(_BLOCK_BYTES + TAG_BYTES)
        return calling(routine, *keyed.arguments[:2], output, message.record, after=[keyed])

    def whole(opens: bool, random: Random, key_bytes: int) -> Run:
        return aead.run(variant, draw(random, key_bytes, opens))

    yield Way(f"{aead.routines}_set_key", set_key, aead.key_bits)
    for routine in (f"{aead.routines}_crypt", f"{aead.routines}_tag", "cs_aead_seal", "cs_aead_open"):
        yield Way(routine, partial(step, routine), aead.key_bits)
    yield Way("cs_aead_seal_message", partial(whole, False), aead.key_bits)
    yield Way("cs_aead_open_message", partial(whole, True), aead.key_bits)
