from dataclasses import replace
from random import Random

import pytest

from cyclescout.families.ciphers.symmetric.gcm import AES_GCM
from cyclescout.families.ciphers.symmetric.poly1305 import CHACHA20_POLY1305
from cyclescout.native.calls import Buffer, Call, Constant, Run
from tests.support.sanitized import SanitizedLibrary


@pytest.fixture(scope="module")
def libraries():
    opened = {aead: SanitizedLibrary(aead.build) for aead in (AES_GCM, CHACHA20_POLY1305)}
    yield opened
    for library in opened.values():
        library.close()


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 0x10]) + content[place + 1 :]


@pytest.mark.parametrize("aead", [AES_GCM, CHACHA20_POLY1305], ids=lambda aead: aead.name)
def test_a_changed_message_is_refused_and_none_of_it_is_decrypted(libraries, aead):
    plain = aead.random_message(Random(1), "aead", 32, 21, 1)
    sealed = aead.to_decrypt(plain)
    changed = [replace(sealed, data=flipped(sealed.data, place)) for place in range(len(sealed.data))]
    changed += [replace(sealed, associated=flipped(sealed.associated, 12)), replace(sealed, iv=flipped(sealed.iv, 0))]

    def opened(message):
        returned, output = libraries[aead].run(aead.run(aead.variants[0], message))
        return bool(returned & 0xFF), output

    assert opened(sealed) == (True, plain.data)
    assert {opened(message) for message in changed} == {(False, bytes(21))}


@pytest.mark.parametrize("limb_bits", [26, 32])
@pytest.mark.parametrize("r", [1, 2, (1 << 128) - 1])
def test_poly1305_carries_and_reduces_at_the_edges_of_its_field(libraries, limb_bits, r):
    prime, ones = (1 << 130) - 5, (1 << 128) - 1
    # With r = 1, two blocks bring the sum to each value around the prime.
    for blocks in [[ones] * 9, *([ones, ones - below] for below in range(7))]:
        total = 0
        for block in blocks:
            total = (total + block + (1 << 128)) * (r & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF) % prime
        context, tag = Buffer(36), Buffer(16)
        data = Constant(b"".join(block.to_bytes(16, "little") for block in blocks))
        prelude = (
            Call("cs_poly1305_set_key", (context, Constant(r.to_bytes(16, "little")))),
            Call(f"cs_poly1305_limbs{limb_bits}", (context, data, len(blocks))),
        )
        finish = Call("cs_poly1305_finish", (context, tag, Constant(b"\xff" * 16)))
        _, output = libraries[CHACHA20_POLY1305].run(Run(finish, prelude, tag))
        assert int.from_bytes(output, "little") == (total + ones) % (1 << 128)
