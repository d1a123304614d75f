"""The oracles that are our own Python, held to others' answers."""

import subprocess
from pathlib import Path
from random import Random

import pytest

from cyclescout.families.ciphers.builds import SYMMETRIC_FOLDER
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.families.ciphers.symmetric.declaration import Message
from tests.support.packages import require, require_header


@pytest.fixture(scope="module")
def cryptopp(tmp_path_factory):
    require_header("libcrypto++-dev", "cryptopp/mars.h")
    program = tmp_path_factory.mktemp("cryptopp") / "cryptopp"
    subprocess.run([require("g++"), Path(__file__).with_name("cryptopp.cpp"), "-lcryptopp", "-o", program], check=True)

    def answers(algorithm, messages):
        lines = "".join(f"{each.key.hex() or '00'} {each.data.hex()}\n" for each in messages)
        printed = subprocess.run([program, algorithm], input=lines, capture_output=True, text=True, check=True).stdout
        return [bytes.fromhex(line) for line in printed.splitlines()]

    return answers


@pytest.mark.parametrize("name", sorted(path.parent.name for path in SYMMETRIC_FOLDER.glob("*/reference.py")))
def test_a_reference_gives_the_published_answers(name):
    primitive = primitives()[name]
    for message, published in map(primitive.published, primitive.vectors):
        assert primitive.expected(message) == published


@pytest.mark.parametrize("name", ["mars", "rc6", "twofish", "serpent"])
def test_a_reference_cipher_agrees_with_cryptopp_on_random_keys(cryptopp, name):
    cipher, random = primitives()[name], Random(name)
    # Crypto++ has MARS only for an even number of key words.
    lengths = [bits // 8 for bits in cipher.key_bits if bits % 64 == 0]
    messages = [cipher.random_message(random, "ecb", key_bytes, 48, 1) for key_bytes in lengths * 30]
    assert [cipher.expected(each) for each in messages] == cryptopp(name, messages)


@pytest.mark.parametrize("mode", ["digest", "hmac"])
def test_the_reference_whirlpool_agrees_with_cryptopp_at_every_length_of_padding(cryptopp, mode):
    whirlpool, random = primitives()["whirlpool"], Random(mode)
    messages = [whirlpool.random_message(random, mode, size * (mode == "hmac"), size, 1) for size in range(1, 130)]
    assert [whirlpool.expected(each) for each in messages] == cryptopp(mode, messages)


def test_the_reference_snow_reads_key_words_in_order_and_holds_far_into_the_stream():
    # The published keys repeat their words. These values are from another implementation of the specification.
    for key_bytes, thousandth in ((16, "510b250f"), (32, "fc7dd5cb")):
        message = Message("stream", bytes(4000), bytes(range(key_bytes)), bytes(range(0xF0, 0x100)))
        assert primitives()["snow2"].expected(message)[-4:].hex() == thousandth
