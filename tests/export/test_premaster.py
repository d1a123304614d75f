"""TLS 1.2's pre-master secret, against `cryptography`, which is OpenSSL."""

import ctypes
import re
from ctypes import byref, c_size_t
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateNumbers, RSAPublicNumbers

from cyclescout.explorer.keys import read_key, stand_in_key
from cyclescout.explorer.pipeline.verifying.constant_time import find_leak
from cyclescout.export import export_c
from cyclescout.families.bignum.keys import RsaKeyShape, ffdhe_group, seeded_rsa_key
from cyclescout.native.calls import Buffer, Call, Constant, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import link_files
from tests.support.exports import UNTOUCHED, Bytes, Key, Status, as_if_explored, numbers_of, stage
from tests.support.keys import openssl
from tests.support.modern import SMALL_SAFE_PRIME

VERSION = b"\3\3"
PREMASTER, SUBSTITUTE = VERSION + bytes(range(46)), bytes(range(100, 146))
SECRET = seeded_rsa_key(2048, 65537, "any")
P = ffdhe_group(2048).p
EXPONENT = (2**224 + 12345).to_bytes(29)
PROBE = """
void probe(uint8_t *output, const uint8_t *sent, const uint8_t *fresh) {
    cyclescout_premaster_decrypt(&key, output, sent, 64, 0x0303, (cyclescout_bytes){fresh, 46}, NULL, workspace, WORDS);
}
"""


@pytest.fixture(scope="module")
def theirs():
    secrets = (numbers_of(SECRET)[name] for name in ("p", "q", "d", "dp", "dq", "q_inverse"))
    return RSAPrivateNumbers(*secrets, RSAPublicNumbers(SECRET.e, SECRET.n)).private_key()


def encrypt(key, premaster, filling, length=256):
    return key.output_of("premaster_encrypt", length, length, Bytes.of(premaster), Bytes.of(filling))


def decrypt(key, ciphertext, substitute=SUBSTITUTE, random=None):
    return key.output_of("premaster_decrypt", 48, ciphertext, len(ciphertext), 0x0303, Bytes.of(substitute), random)


def agree(key, peer, exponent, room=256):
    length = c_size_t(room)
    status, output = key.output_of("premaster_agree", room, byref(length), Bytes.of(peer), exponent, len(exponent))
    return status, output[: length.value]


def once(exponent=EXPONENT):
    return ctypes.create_string_buffer(exponent, len(exponent))


def badly_padded(length):
    good = b"\0\2".ljust(length - 49, b"\x77") + b"\0" + PREMASTER
    changes = [(0, 1), (1, 1), (1, 0), (2, 0), (9, 0), (length - 50, 0), (length - 49, 1)]
    return good, [good[:place] + bytes([value]) + good[place + 1 :] for place, value in changes] + [bytes(length)]


def raw(secret, padded):
    return pow(int.from_bytes(padded), secret.e, secret.n).to_bytes(len(padded))


@pytest.mark.parametrize("filling", [Random(1).randbytes(205), bytes(205), bytes(range(256))], ids=["any", "0", "long"])
def test_openssl_decrypts_what_we_encrypt_whatever_the_random_bytes_are(exchange, theirs, filling):
    status, ciphertext = encrypt(exchange.key("encrypt", numbers_of(SECRET)), PREMASTER, filling)
    assert (status, theirs.decrypt(ciphertext, PKCS1v15())) == (Status.OK, PREMASTER)
    assert pow(int.from_bytes(ciphertext), SECRET.d, SECRET.n).to_bytes(256)[2:207] == filling[:205].replace(
        b"\0", b"\xff"
    )


def test_an_encryption_refuses_wrong_lengths_and_a_stage_that_is_not_written_for_secrets(exchange):
    key, verifier = (exchange.key(name, numbers_of(SECRET)) for name in ("encrypt", "verify"))
    assert encrypt(key, PREMASTER[1:], bytes(205)) == (Status.WRONG_LENGTH, UNTOUCHED * 256)
    assert encrypt(key, PREMASTER, bytes(204)) == (Status.WRONG_LENGTH, UNTOUCHED * 256)
    assert encrypt(key, PREMASTER, bytes(205), 255) == (Status.WRONG_LENGTH, UNTOUCHED * 255)
    assert encrypt(verifier, PREMASTER, bytes(205)) == (Status.WRONG_STAGE, UNTOUCHED * 256)


def test_we_decrypt_what_openssl_encrypts_and_keep_the_version_of_client_hello(rsa, theirs):
    key, blinded = (rsa.key(name, numbers_of(SECRET)) for name in ("private", "blinded"))
    for sent in (PREMASTER, b"\3\0" + PREMASTER[2:]):
        ciphertext = theirs.public_key().encrypt(sent, PKCS1v15())
        assert decrypt(key, ciphertext) == (Status.OK, PREMASTER)
    assert decrypt(blinded, ciphertext, random=Random(1).randbytes(272)) == (Status.OK, PREMASTER)
    assert decrypt(blinded, ciphertext) == (Status.BAD_ARGUMENT, VERSION + SUBSTITUTE)


def test_a_bad_padding_or_length_of_secret_gives_the_substitute_and_no_error(rsa, theirs):
    key, (good, bad) = rsa.key("private", numbers_of(SECRET)), badly_padded(256)
    ciphertexts = [raw(SECRET, padded) for padded in bad] + [b"\xff" * 256]
    ciphertexts += [theirs.public_key().encrypt(VERSION.ljust(size, b"\1"), PKCS1v15()) for size in (2, 47, 49, 245)]
    assert {decrypt(key, ciphertext) for ciphertext in ciphertexts} == {(Status.OK, VERSION + SUBSTITUTE)}
    assert decrypt(key, raw(SECRET, good)) == (Status.OK, PREMASTER)
    assert decrypt(key, raw(SECRET, good)[1:]) == (Status.WRONG_LENGTH, VERSION + SUBSTITUTE)
    assert decrypt(key, raw(SECRET, good), SUBSTITUTE[1:]) == (Status.WRONG_LENGTH, UNTOUCHED * 48)


@pytest.fixture(scope="module")
def small_export():
    server = stage("server", "private", {"unroll": 1}, bits=512, padding="premaster")
    exploration = as_if_explored("ibex", server, stage("client", "encrypt", {"unroll": 1}, bits=512))
    return export_c(exploration, allow_undeployable=True), exploration.seed


@pytest.fixture(scope="module")
def small_decryption(small_export):
    files, seed = small_export[0].files, small_export[1]
    case = files["test/stage_server_case.c"] + PROBE
    return files | {"test/stage_server_case.c": case}, stand_in_key(RsaKeyShape.balanced(512), str(seed))


@pytest.mark.parametrize(("name", "function"), [("client", "encrypt"), ("server", "decrypt")])
def test_the_export_gives_the_cycles_with_the_padding(small_export, name, function):
    bundle, function = small_export[0], f"cyclescout_premaster_{function}"
    own = bundle.figures[name]
    # The padding visits each of the 64 bytes once or twice, in a few instructions.
    assert 3 * 64 < own.function_cycles[function] - own.cycles < 40 * 64
    assert f"| `{function}` | {own.function_cycles[function]:,} cycles" in bundle.files["README.md"]


def unpadding_leak(files, secret, name):
    target, (good, bad) = load_target(name), badly_padded(64)
    sources = [path for path in files if re.fullmatch(r"(src/(?!helpers)|test/(cases|sha|stage)).*\.c", path)]
    simulator, output = Simulator(target, link_files(target, files, sources)), Buffer(48)
    answers = {good: PREMASTER} | dict.fromkeys(bad[1::2], VERSION + SUBSTITUTE)
    prepare = (Call("stage_server_prepare", ()),)
    calls = (Call("probe", (output, Constant(raw(secret, padded)), Constant(SUBSTITUTE))) for padded in answers)
    runs = [Run(call, prepare, output, expected=answer) for call, answer in zip(calls, answers.values(), strict=True)]
    return find_leak(simulator, runs)


@pytest.mark.parametrize("target", ["ibex", "cortex-m0plus", "cortex-m4"])
def test_good_and_bad_paddings_take_the_same_branches_addresses_and_cycles(small_decryption, target):
    assert unpadding_leak(*small_decryption, target) is None


def test_that_test_sees_an_unpadding_that_branches(small_decryption):
    (files, secret), path = small_decryption, "src/api/premaster_decrypt.c"
    branching = files[path].replace("    cs_limb is_padded", "    if (wrong) return;\n    cs_limb is_padded")
    assert unpadding_leak(files | {path: branching}, secret, "ibex").what == "branches"


@pytest.mark.parametrize("value", [0, 1, P - 1], ids=["0", "1", "p - 1"])
def test_a_peers_value_outside_rfc_7919s_range_is_refused(exchange, value):
    key = exchange.key("group", {"modulus": P})
    assert key.power(value.to_bytes(256), EXPONENT) == (Status.BAD_PEER_VALUE, UNTOUCHED * 256)
    assert agree(key, value.to_bytes(256).lstrip(b"\0"), once()) == (Status.BAD_PEER_VALUE, b"")


@pytest.mark.parametrize("value", [2, 3, 2**32, 2**32 + 1, P - 2**32 - 1, P - 2], ids=lambda value: hex(value)[-9:])
def test_the_values_next_to_those_are_taken(exchange, value):
    answer = pow(value, int.from_bytes(EXPONENT), P).to_bytes(256)
    assert exchange.key("group", {"modulus": P}).power(value.to_bytes(256), EXPONENT) == (Status.OK, answer)


def test_tls_1_2_strips_the_leading_zeros_that_tls_1_3_keeps_and_consumes_the_exponent(exchange):
    key, exponent, shared = exchange.key("group", {"modulus": P}), once(), 4**1000
    # A square has an order that is prime to the exponent, so the peer's value is a root of the secret.
    peer = pow(shared, pow(int.from_bytes(EXPONENT), -1, P // 2), P).to_bytes(256)
    assert key.power(peer, EXPONENT) == (Status.OK, shared.to_bytes(256))
    assert agree(key, peer, exponent) == (Status.OK, shared.to_bytes(251))
    assert (exponent.raw, agree(key, peer, exponent)) == (bytes(29), (Status.BAD_ARGUMENT, b""))


def test_a_peers_value_may_be_short_and_an_error_consumes_the_exponent_too(exchange):
    key, spent = exchange.key("group", {"modulus": P}), [once(), once()]
    assert agree(key, b"\5", once()) == (Status.OK, pow(5, int.from_bytes(EXPONENT), P).to_bytes(256).lstrip(b"\0"))
    assert agree(key, b"\5" * 257, spent[0]) == (Status.WRONG_LENGTH, b"")
    assert agree(key, b"\5", spent[1], room=255) == (Status.SHORT_OUTPUT, b"")
    assert {exponent.raw for exponent in spent} == {bytes(29)}


def test_a_short_exponent_goes_only_with_a_known_safe_prime(exchange):
    modp, unsafe = (
        read_key(openssl(f"genpkey -genparam -algorithm {option}")).p
        for option in ("DH -pkeyopt group:modp_2048", "DHX -pkeyopt dh_rfc5114:3")
    )
    packed = {
        name: [Key(exchange, name).pack({"modulus": prime}) for prime in (P, modp, unsafe)]
        for name in ("group", "peers_group")
    }
    good, bad = Status.OK, Status.BAD_KEY
    assert packed == {"group": [good, bad, bad], "peers_group": [good, good, bad]}


def test_a_full_exponent_goes_with_any_prime_which_a_short_one_then_does_not_open(exchange):
    full, short = exchange.key("small_full", {"modulus": 2**512 - 569}), Key(exchange, "small_short")
    assert short.open(full.packed) == Status.BAD_KEY
    assert short.open(exchange.key("small_full", {"modulus": SMALL_SAFE_PRIME}).packed) == Status.OK
