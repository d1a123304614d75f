"""The checked interface of exported ciphers and hashes, against hashlib and OpenSSL."""

import ctypes
import hashlib
import hmac
import re
from random import Random

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes

from tests.support.checked import DECRYPT, ENCRYPT, Checked, Memory, pieces_of
from tests.support.exports import Status, as_if_explored, exported, run
from tests.support.packages import require

BITSLICED = {"aes_layout": "bitsliced"}
STAGES = {
    "sha": {"space": "sha256", "message_bytes": 5000},
    "cut": {"space": "sha384"},
    "mac": {"space": "sha256", "mode": "hmac"},
    "pair": {"space": "sha512", "mode": "hmac", "streams": 2, "conventional": {"sha512_lanes": 2}},
    "seal": {"space": "aes", "conventional": BITSLICED},
    "open": {"space": "aes", "direction": "decrypt"},
    "ctr": {"space": "aes", "mode": "ctr", "streams": 2, "conventional": BITSLICED},
    "chacha": {"space": "chacha20"},
    "gcm": {"space": "aes-gcm", "direction": "decrypt"},
    "poly": {"space": "chacha20-poly1305"},
}
KEY, IV, NONCE = bytes(range(32)), bytes(16), bytes(12)
INITS = {
    **{"sha": (), "mac": (KEY,), "seal": (KEY[:16], IV), "ctr": (KEY[:16], IV), "chacha": (KEY, NONCE)},
    **{"gcm": (ENCRYPT, KEY[:16], NONCE), "poly": (ENCRYPT, KEY, NONCE)},
}
AEADS = {"gcm": (aead.AESGCM, 16), "poly": (aead.ChaCha20Poly1305, 32)}
LENGTHS = (*range(0, 300, 7), 55, 64, 111, 112, 128, 1000)


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    require("gcc")
    folder = tmp_path_factory.mktemp("ciphers")
    stages = ({"name": name, "message_bytes": 64} | fields for name, fields in STAGES.items())
    return Checked(folder, exported(as_if_explored("cortex-m4", *stages), folder))


def started(checked, stage):
    context = checked.context(stage)
    assert context.init(*INITS[stage]) == Status.OK
    return context


def fed(random, function, data):
    source = Memory(data, random.randrange(4))
    assert {function(source.at(start), size) for start, size in pieces_of(random, len(data))} <= {Status.OK}


def crypted(random, context, data):
    source = Memory(data, random.choice((0, 0, 1)))
    output = random.choice((source, Memory(bytes(len(data)), random.choice((0, 0, 2)))))
    for start, size in pieces_of(random, len(data)):
        assert context.update(output.at(start), source.at(start), size) == Status.OK
    return output.content


@pytest.mark.parametrize(
    ("stage", "name"), [("sha", "sha256"), ("cut", "sha384"), ("mac", "sha256"), ("pair", "sha512")]
)
def test_a_digest_in_any_pieces_is_hashlibs(checked, stage, name):
    random, context = Random(1), checked.context(stage)
    for length in LENGTHS:
        data, key = random.randbytes(length), random.randbytes(random.choice((0, 20, 64, 65, 128, 129)))
        expected = hashlib.new(name, data).digest() if stage in ("sha", "cut") else hmac.digest(key, data, name)
        digest = Memory(bytes(len(expected)), 1)
        assert (context.init() if stage in ("sha", "cut") else context.init(key)) == Status.OK
        fed(random, context.update, data)
        assert (context.final(digest.at(), len(expected)), digest.content) == (Status.OK, expected)
        assert context.is_wiped


def test_an_hmac_is_verified_whole_or_cut_to_16_bytes(checked):
    tag = hmac.digest(KEY, b"", "sha256")
    wrong = [tag[:at] + bytes([tag[at] ^ 1]) + tag[at + 1 :] for at in range(32)]
    assert {started(checked, "mac").verify(given) for given in wrong} == {Status.BAD_TAG}
    statuses = [started(checked, "mac").verify(given) for given in (tag, tag[:16], tag[:15], b"", tag + b"0")]
    assert statuses == [Status.OK] * 2 + [Status.WRONG_LENGTH] * 3


@pytest.mark.parametrize("stage", ["ctr", "chacha"])
def test_a_key_stream_in_any_pieces_is_openssls(checked, stage):
    random, context = Random(2), checked.context(stage)
    for length in LENGTHS:
        data, (key, iv) = random.randbytes(length), (random.randbytes(len(given)) for given in INITS[stage])
        used = (
            (algorithms.AES(key), modes.CTR(iv)) if stage == "ctr" else (algorithms.ChaCha20(key, bytes(4) + iv), None)
        )
        assert context.init(key, iv) == Status.OK
        assert crypted(random, context, data) == Cipher(*used).encryptor().update(data)
        assert (context.final(), context.is_wiped) == (Status.OK, True)


@pytest.mark.parametrize("stage", ["seal", "open"])
def test_cbc_in_any_pieces_and_with_any_overlap_is_openssls(checked, stage):
    random, context = Random(3), checked.context(stage)
    for blocks in range(40):
        data, key, iv, found = random.randbytes(16 * blocks), random.randbytes(16), random.randbytes(16), b""
        assert context.init(key, iv) == Status.OK
        for start, size in pieces_of(random, len(data)):
            memory = Memory(bytes(20) + data[start : start + size] + bytes(size + 60), random.choice((0, 0, 1)))
            place = random.choice((0, 20, 20 - start % 16, 23, 24, 20 + size))
            status, written = context.blocks(memory.at(place), size + 15, memory.at(20), size)
            assert status == Status.OK
            found += memory.content[place : place + written]
        cipher = Cipher(algorithms.AES(key), modes.CBC(iv))
        assert found == (cipher.encryptor() if stage == "seal" else cipher.decryptor()).update(data)
        assert (context.final(), context.is_wiped) == (Status.OK, True)


@pytest.mark.parametrize("stage", AEADS)
def test_an_aead_in_any_pieces_is_openssls_and_refuses_a_changed_bit(checked, stage):
    random, context, (oracle, key_bytes) = Random(4), checked.context(stage), AEADS[stage]

    def through(direction, associated, data):
        assert context.init(direction, key, nonce) == Status.OK
        fed(random, context.associate, associated)
        return crypted(random, context, data)

    for length in LENGTHS:
        data, key, nonce, header = map(random.randbytes, (length, key_bytes, 12, random.choice((0, 13, 16, 100))))
        sealed, tag = oracle(key).encrypt(nonce, data, header), Memory(bytes(16), 3)
        assert through(ENCRYPT, header, data) == sealed[:-16]
        assert (context.final(tag.at(), 16), tag.content, context.is_wiped) == (Status.OK, sealed[-16:], True)
        assert (through(DECRYPT, header, sealed[:-16]), context.verify(sealed[-16:])) == (data, Status.OK)
        forged = bytearray(header + sealed)
        forged[random.randrange(len(forged))] ^= 1 << random.randrange(8)
        through(DECRYPT, bytes(forged[: len(header)]), bytes(forged[len(header) : -16]))
        assert (context.verify(bytes(forged[-16:])), context.is_wiped) == (Status.BAD_TAG, True)


def test_several_streams_in_one_call_are_openssls_and_are_checked(checked):
    def call(stage, key, ivs, data, count, output_size):
        source, output, context = Memory(data), Memory(bytes(output_size)), checked.context(stage)
        pointers = (ctypes.cast(given, ctypes.c_void_p) for given in (key, ivs))
        words = (next(pointers), len(key), next(pointers), len(ivs), source.at(), len(data) // count, count)
        status = context.streams(output.at(), output_size, (ctypes.c_void_p * 7)(*words))
        assert context.is_wiped
        return output.content if status == Status.OK else status

    data, ivs, key = Random(5).randbytes(96), Random(6).randbytes(32), KEY[:16]
    halves = [(ivs[:16], data[:48]), (ivs[16:], data[48:])]
    counted = (Cipher(algorithms.AES(key), modes.CTR(iv)).encryptor().update(half) for iv, half in halves)
    assert call("ctr", key, ivs, data, 2, 96) == b"".join(counted)
    assert call("pair", key, b"", data, 2, 128) == b"".join(hmac.digest(key, half, "sha512") for _, half in halves)
    assert call("ctr", key, ivs, data, 2, 95) == call("pair", key, b"", data, 2, 127) == Status.SHORT_OUTPUT
    assert call("ctr", key, ivs, data, 3, 96) == call("pair", key, b"", data, 3, 192) == Status.WRONG_LENGTH
    assert call("ctr", key, ivs[:28] + b"\xff\xff\xff\xfe", data, 2, 96) == Status.EXHAUSTED


def update(context, stage, output, source, length):
    if stage == "seal":
        return context.blocks(output, length, source, length)[0]
    return context.update(source, length) if stage in ("sha", "mac") else context.update(output, source, length)


@pytest.mark.parametrize("stage", INITS)
def test_a_bad_call_writes_nothing_and_ends_the_message(checked, stage):
    memory = Memory(bytes(32))
    assert update(checked.context(stage), stage, memory.at(), memory.at(), 32) == Status.WRONG_STATE
    context = started(checked, stage)
    assert context.call("init", None, *INITS[stage]) == Status.BAD_ARGUMENT
    assert update(context, stage, None, None, 0) == Status.OK
    assert (update(context, stage, memory.at(), None, 32), context.is_wiped) == (Status.BAD_ARGUMENT, True)
    assert update(context, stage, memory.at(), memory.at(), 32) == context.final(memory.at(), 32) == Status.WRONG_STATE
    assert memory.content == bytes(32)
    context = started(checked, stage)
    context.call("abort", context.memory.at())
    assert context.is_wiped


@pytest.mark.parametrize("stage", ["seal", "ctr", "chacha", "gcm", "poly"])
def test_a_key_or_an_iv_of_another_length_is_refused(checked, stage):
    context, (*direction, key, iv) = checked.context(stage), INITS[stage]
    assert context.init(*direction, key + bytes(8), iv) == Status.WRONG_KEY_SIZE
    assert context.init(*direction, key, iv[:-1]) == Status.WRONG_LENGTH
    assert context.init(*direction, None, len(key), iv) == Status.BAD_ARGUMENT


def test_short_outputs_overlaps_and_calls_out_of_order_are_refused(checked):
    memory = Memory(bytes(64))
    assert started(checked, "sha").final(memory.at(), 31) == Status.SHORT_OUTPUT
    assert started(checked, "gcm").final(memory.at(), 15) == Status.SHORT_OUTPUT
    assert started(checked, "seal").blocks(memory.at(), 31, memory.at(), 32) == (Status.SHORT_OUTPUT, 0)
    assert started(checked, "ctr").update(memory.at(4), memory.at(), 32) == Status.BAD_ARGUMENT
    assert started(checked, "poly").update(memory.at(), memory.at(4), 32) == Status.BAD_ARGUMENT
    assert started(checked, "gcm").verify(bytes(16)) == Status.WRONG_STATE
    assert started(checked, "gcm").verify(bytes(12)) == Status.WRONG_LENGTH
    assert checked.context("gcm").init(0, KEY[:16], NONCE) == Status.BAD_ARGUMENT
    sealing, chaining = started(checked, "gcm"), started(checked, "seal")
    assert (sealing.update(None, None, 0), sealing.associate(b"late")) == (Status.OK, Status.WRONG_STATE)
    assert (chaining.blocks(None, 0, memory.at(), 15), chaining.final()) == ((Status.OK, 0), Status.WRONG_LENGTH)
    assert memory.content == bytes(64)


def test_ctr_uses_its_last_counter_and_no_more(checked):
    context, memory, iv = checked.context("ctr"), Memory(bytes(48)), bytes(12) + b"\xff\xff\xff\xfd"
    assert context.init(KEY[:16], iv) == context.update(memory.at(), memory.at(), 48) == Status.OK
    assert context.update(memory.at(), memory.at(), 1) == Status.EXHAUSTED
    assert memory.content == Cipher(algorithms.AES(KEY[:16]), modes.CTR(iv)).encryptor().update(bytes(48))


@pytest.mark.parametrize(
    ("stage", "most_bytes"),
    # FIPS 180-4; RFC 8439, 2.3 and 2.8; NIST SP 800-38D, 5.2.1.1.
    [("sha", 2**61 - 1), ("chacha", 2**38), ("poly", 274_877_906_880), ("gcm", (2**39 - 256) // 8)],
)
def test_a_message_longer_than_its_standard_allows_is_refused(checked, stage, most_bytes):
    context, memory = started(checked, stage), Memory(bytes(8))
    assert update(context, stage, memory.at(), memory.at(), 8) == Status.OK
    assert update(context, stage, memory.at(), memory.at(), most_bytes - 7) == Status.EXHAUSTED


def test_public_headers_stand_alone_and_the_raw_entry_point_still_serves(checked, tmp_path):
    headers = {path.name: path.read_text() for path in (checked.folder / "include").iterdir()}
    assert {name for text in headers.values() for name in re.findall(r'#include "(.+)"', text)} <= headers.keys()
    program = (
        "".join(f'#include "{name}"\n' for name in headers)
        + """#include <stdio.h>
        int main(void) {
            _Alignas(8) uint8_t workspace[CYCLESCOUT_STAGE_SHA_WORKSPACE_BYTES], digest[32];
            const cs_message message = {.input = (const uint8_t *)"abc", .input_bytes = 3, .streams = 1};
            cs_hash_message(&cyclescout_stage_sha, &message, digest, workspace);
            cyclescout_stage_sha_wipe(workspace);
            for (int i = 0; i < 32; i++)
                printf("%02x", digest[i]);
    """
    )
    program += "".join(f'printf(" %zu", sizeof(cyclescout_stage_{name}_context));' for name in STAGES) + "}"
    sizes = [str(checked.bundle.figures[name].workspace_bytes) for name in STAGES]
    assert checked.output_of(program, tmp_path).split() == [hashlib.sha256(b"abc").hexdigest(), *sizes]


def test_its_own_cases_pass(checked, tmp_path):
    cases = [path for path in checked.folder.glob("test/*.c") if path.name != "timing.c"]
    includes = (f"-I{checked.folder / name}" for name in ("include", "test"))
    run(
        "gcc", "-Wall", "-Wextra", "-Wconversion", *includes, *cases, checked.folder / "loaded.so", "-o", tmp_path / "a"
    )
    assert run(tmp_path / "a") == "".join(f"{name}: ok\n" for name in STAGES)
