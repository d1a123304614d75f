import hashlib
from random import Random
from types import SimpleNamespace

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateNumbers, RSAPublicNumbers

from cyclescout.families.bignum.keys import seeded_rsa_key
from tests.support.exports import ANY_SALT, UNTOUCHED, Hash, Key, Status, numbers_of, run
from tests.support.packages import require

MESSAGE = b"firmware image"
DIGEST = hashlib.sha256(MESSAGE).digest()
HASHES = ("sha1", "sha224", "sha256", "sha384", "sha512")


@pytest.fixture(scope="module", params=[("private", 2048), ("odd", 1025)], ids=lambda each: str(each[1]))
def own(request, rsa, tmp_path_factory):
    (stage, bits), folder = request.param, tmp_path_factory.mktemp("openssl")
    key = seeded_rsa_key(bits, 65537, "not the one that was exported")
    numbers, length = numbers_of(key), -(-bits // 8)
    secrets = (numbers[name] for name in ("p", "q", "d", "dp", "dq", "q_inverse"))
    parsed = RSAPrivateNumbers(*secrets, RSAPublicNumbers(key.e, key.n)).private_key()
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "key.pem").write_bytes(parsed.private_bytes(*form))
    (folder / "message").write_bytes(MESSAGE)

    def openssl(hash_name, salt_length, signature=None):
        """Signs, or verifies the signature."""
        pss = ("-sigopt", "rsa_padding_mode:pss", "-sigopt", f"rsa_pss_saltlen:{salt_length}")
        (folder / "signature").write_bytes(signature or b"")
        action = ("-prverify", "key.pem", "-signature") if signature else ("-sign", "key.pem", "-out")
        options = (*action, "signature", *pss * (salt_length is not None))
        printed = run(require("openssl"), "dgst", f"-{hash_name}", *options, "message", folder=folder)
        return printed.strip() if signature else (folder / "signature").read_bytes()

    keys = {"signer": rsa.key(stage, numbers), "verifier": rsa.key("public", numbers)}
    return SimpleNamespace(key=key, stage=stage, length=length, openssl=openssl, **keys)


@pytest.mark.parametrize("name", HASHES)
def test_pkcs1_signatures_are_those_of_openssl(own, name):
    digest, theirs = hashlib.new(name, MESSAGE).digest(), own.openssl(name, None)
    assert own.signer.sign_pkcs1(own.length, name, digest) == (Status.OK, theirs)
    assert own.verifier.verify_pkcs1(theirs, name, digest) == Status.OK
    assert own.verifier.verify_pkcs1(theirs, name, digest[::-1]) == Status.BAD_SIGNATURE


@pytest.mark.parametrize(("name", "salt_length"), [("sha1", 20), ("sha256", 0), ("sha256", 32), ("sha512", None)])
def test_openssl_verifies_our_pss_signatures_and_we_verify_its(own, name, salt_length):
    digest, hashing = hashlib.new(name, MESSAGE).digest(), Hash.of(name)
    longest = -(-(own.key.bits - 1) // 8) - len(digest) - 2
    salt_length = longest if salt_length is None else salt_length
    status, ours = own.signer.sign_pss(own.length, hashing, digest, Random(1).randbytes(salt_length))
    assert (status, own.openssl(name, salt_length, ours)) == (Status.OK, "Verified OK")
    assert own.signer.sign_pss(own.length, hashing, digest, bytes(longest + 1))[0] == Status.WRONG_LENGTH

    theirs = own.openssl(name, salt_length)
    verdicts = [own.verifier.verify_pss(theirs, hashing, digest, each) for each in (salt_length, ANY_SALT, 1)]
    assert verdicts == [Status.OK, Status.OK, Status.BAD_SIGNATURE]
    assert own.verifier.verify_pss(theirs, hashing, digest[::-1]) == Status.BAD_SIGNATURE


@pytest.mark.parametrize("padding", ["pkcs1", "pss"])
def test_every_altered_byte_of_the_padded_message_is_refused(own, padding):
    def verify(signature):
        if padding == "pss":
            return own.verifier.verify_pss(signature, Hash.of("sha256"), DIGEST)
        return own.verifier.verify_pkcs1(signature, "sha256", DIGEST)

    # A small padded message leaves room below n for a change in its highest bit.
    salts = (Random(seed).randbytes(32) for seed in range(40))
    made = [own.signer.sign_pss(own.length, Hash.of("sha256"), DIGEST, salt) for salt in salts if padding == "pss"]
    signatures = [each for _, each in made or [own.signer.sign_pkcs1(own.length, "sha256", DIGEST)]]
    padded = min(pow(int.from_bytes(each), own.key.e, own.key.n) for each in signatures)
    assert verify(pow(padded, own.key.d, own.key.n).to_bytes(own.length)) == Status.OK
    bits = [*(8 * place + place % 8 for place in range(own.length - 1)), 8 * own.length - 8, own.key.bits - 1]
    altered = (own.signer.private((padded ^ 1 << bit).to_bytes(own.length)) for bit in bits)
    assert {(status, verify(signature)) for status, signature in altered} == {(Status.OK, Status.BAD_SIGNATURE)}


def test_bad_arguments_get_their_error_and_no_output(own):
    length, n = own.length, own.key.n.to_bytes(own.length)
    for operate in (own.signer.private, own.verifier.public):
        assert operate(bytes(length - 1)) == (Status.WRONG_LENGTH, UNTOUCHED * (length - 1))
        assert operate(bytes(length + 1)) == (Status.WRONG_LENGTH, UNTOUCHED * (length + 1))
        assert operate(n) == operate(b"\xff" * length) == (Status.INPUT_TOO_LARGE, UNTOUCHED * length)
        assert operate(bytes(length), words=operate.__self__.words - 1) == (Status.SHORT_WORKSPACE, UNTOUCHED * length)
    assert own.signer.public(bytes(length))[0] == own.verifier.private(bytes(length))[0] == Status.WRONG_STAGE

    assert own.signer.sign_pkcs1(length - 1, "sha256", DIGEST) == (Status.WRONG_LENGTH, bytes(length - 1))
    assert own.signer.sign_pkcs1(length, "sha384", DIGEST) == (Status.WRONG_LENGTH, bytes(length))
    assert own.signer.sign_pkcs1(length, "raw", bytes(length - 10)) == (Status.WRONG_LENGTH, bytes(length))
    assert own.signer.sign_pkcs1(length, "raw", bytes(length - 11))[0] == Status.OK
    assert own.signer.sign_pkcs1(length, "sha256", DIGEST, words=1) == (Status.SHORT_WORKSPACE, bytes(length))
    assert own.signer.sign_pss(length, Hash.of("sha256", 1), DIGEST, b"") == (Status.HASH_FAILED, bytes(length))

    good = own.signer.sign_pkcs1(length, "sha256", DIGEST)[1]
    assert own.verifier.verify_pkcs1(b"\0" + good, "sha256", DIGEST) == Status.WRONG_LENGTH
    assert own.verifier.verify_pkcs1(good, "sha256", DIGEST, words=1) == Status.SHORT_WORKSPACE
    assert own.verifier.verify_pkcs1(n, "sha256", DIGEST) == Status.INPUT_TOO_LARGE
    assert own.verifier.verify_pss(n, Hash.of("sha256"), DIGEST) == Status.INPUT_TOO_LARGE
    assert own.verifier.verify_pss(good, Hash.of("sha1"), DIGEST) == Status.WRONG_LENGTH


def test_nothing_is_output_when_one_half_of_crt_goes_wrong(rsa, own):
    numbers = numbers_of(own.key)
    faulty = rsa.key(own.stage, numbers | {"dp": numbers["dp"] ^ 2})
    assert faulty.private((2).to_bytes(own.length)) == (Status.CHECK_FAILED, UNTOUCHED * own.length)
    assert faulty.sign_pkcs1(own.length, "sha256", DIGEST) == (Status.CHECK_FAILED, bytes(own.length))


def test_a_key_that_does_not_suit_its_stage_is_refused_and_not_kept(rsa):
    numbers, key = numbers_of(seeded_rsa_key(2048, 65537, "any")), Key(rsa, "private")
    assert key.private(bytes(256))[0] == Status.WRONG_STAGE
    for change, status in (
        ({"modulus": numbers["modulus"] - 1}, Status.BAD_KEY),
        ({"e": 1}, Status.BAD_KEY),
        ({"e": 2**32 + 1}, Status.WRONG_KEY_SIZE),
        ({"dq": None}, Status.BAD_KEY),
        ({"dp": numbers["p"]}, Status.BAD_KEY),
        ({"q_inverse": None}, Status.BAD_KEY),
        (numbers_of(seeded_rsa_key(2046, 65537, "any")), Status.WRONG_KEY_SIZE),
        (numbers_of(seeded_rsa_key(2050, 65537, "any")), Status.WRONG_KEY_SIZE),
    ):
        assert (key.pack(numbers | change), any(key.packed), key.open()) == (status, False, Status.WRONG_STAGE)
    assert key.pack(numbers, words=key.words - 1) == Status.SHORT_WORKSPACE
    assert key.open(rsa.key("public", numbers).packed) == Status.WRONG_STAGE


def test_a_packed_key_works_wherever_it_is_copied(rsa):
    secret = seeded_rsa_key(2048, 3, "any")
    first, second = rsa.key("private", numbers_of(secret)), Key(rsa, "private")
    second.packed[:], first.packed[:] = first.packed, [0] * len(first.packed)
    assert second.open() == Status.OK
    assert second.private((5).to_bytes(256)) == (Status.OK, pow(5, secret.d, secret.n).to_bytes(256))


def test_a_blinded_stage_needs_random_bytes(rsa):
    secret = seeded_rsa_key(2048, 65537, "any")
    key, message = rsa.key("blinded", numbers_of(secret)), (5).to_bytes(256)
    random = Random(1).randbytes(rsa.macros["CYCLESCOUT_STAGE_BLINDED_RANDOM_BYTES"])
    assert rsa.library.cyclescout_random_bytes(key.handle) == len(random)
    assert key.private(message) == (Status.BAD_ARGUMENT, UNTOUCHED * 256)
    assert key.private(message, random) == (Status.OK, pow(5, secret.d, secret.n).to_bytes(256))
