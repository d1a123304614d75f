"""The standards' vectors, on the simulator with the Cortex-M4's assembly."""

import hashlib
import re

import pytest
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from cryptography_vectors import open_vector_file

from tests.support.curves import BAD_KEY, DONE, REFUSED, call, program, verdict

NIST = pytest.mark.parametrize("bits", [256, 384])


def text_of(name):
    with open_vector_file(f"asymmetric/{name}", "r") as file:
        return file.read()


def records(name, heading=""):
    """Each paragraph of `NAME = VALUE` lines, from the sections whose heading matches."""
    _, *parts = re.split(r"(?m)^\[([A-Z](?!\.)[^\]]*)\]", "[A]" + text_of(name))
    sections = (body for title, body in zip(parts[::2], parts[1::2], strict=True) if re.match(heading, title))
    found = (
        dict(re.findall(r"(?m)^(\w+) = (.*?)\s*$", part)) for body in sections for part in re.split(r"\n\s*\n", body)
    )
    kept = [record for record in found if len(record) > 1]
    assert kept
    return kept


def numbers(record, bits, *names):
    return b"".join(int(record[name], 16).to_bytes(bits // 8) for name in names)


def test_x25519_gives_rfc_7748s_results():
    ladder = program("agree", "x25519-umaal-divsteps-ladder")
    for record in records("X25519/rfc7748.txt"):
        scalar, u, expected = (bytes.fromhex(record[name]) for name in ("INPUT_SCALAR", "INPUT_U", "OUTPUT_U"))
        assert call(ladder, 32, scalar, u) == (DONE, expected)


def test_ed25519_gives_its_authors_signatures_across_the_hashs_blocks():
    signer = program("sign", "ed25519-umaal-divsteps-comb4x4-hash8")
    verifier = program("verify", "ed25519-umaal-divsteps-window4-base6-hash8")
    lines = text_of("Ed25519/sign.input").splitlines()
    for length in (0, 1, 2, 47, 48, 63, 64, 65, 79, 80, 95, 96, 97, 175, 176, 192, 207, 208, 224, 1023):
        pair, public, message, signed, _ = map(bytes.fromhex, lines[length].split(":"))
        key = hashlib.sha512(pair[:32]).digest() + public
        assert call(signer, 64, key, message, length) == (DONE, signed[:64])
        assert verdict(verifier, public, message, signed[:64]) == DONE


@NIST
def test_key_pairs_are_nists(bits):
    comb = program("generate", f"p{bits}-umaal-divsteps-comb5x1")
    for record in records("ECDSA/FIPS_186-3/KeyPair.rsp", f"P-{bits}"):
        assert call(comb, 1 + bits // 4, numbers(record, bits, "d"))[1] == b"\4" + numbers(record, bits, "Qx", "Qy")


@NIST
def test_shared_secrets_and_refused_points_are_nists(bits):
    window = program("agree", f"p{bits}-umaal-divsteps-window4")
    outcomes = set()
    for record in records("ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_init.fax", rf"E. - SHA{bits}"):
        peer = b"\4" + numbers(record, bits, "QsCAVSx", "QsCAVSy")
        outcome, shared = call(window, bits // 8, numbers(record, bits, "dsIUT"), peer)
        assert (outcome == REFUSED) == ("CAVS's Static public key" in record["Result"])
        assert not record["Result"].startswith("P") or shared == numbers(record, bits, "Z")
        outcomes.add(outcome)
    assert outcomes == {DONE, REFUSED}


@NIST
@pytest.mark.parametrize("hashing", ["SHA-1", "SHA-256", "SHA-384", "SHA-512"])
def test_verdicts_are_nists_for_digests_shorter_and_longer_than_the_order(bits, hashing):
    verifier = program("verify", f"p{bits}-umaal-divsteps-window4-base6")
    for record in records("ECDSA/FIPS_186-3/SigVer.rsp", f"P-{bits},{hashing}$"):
        digest = hashlib.new(hashing.replace("-", ""), bytes.fromhex(record["Msg"])).digest()
        key, signature = b"\4" + numbers(record, bits, "Qx", "Qy"), numbers(record, bits, "R", "S")
        assert (verdict(verifier, key, digest, signature) == DONE) == record["Result"].startswith("P")


@NIST
def test_public_keys_are_validated_as_nist_does(bits):
    verifier, signature = program("verify", f"p{bits}-umaal-power-window1-base1"), b"\1" * (bits // 4)
    for record in records("ECDSA/FIPS_186-3/PKV.rsp", f"P-{bits}"):
        if max(int(record["Qx"], 16), int(record["Qy"], 16)) < 1 << bits:
            outcome = verdict(verifier, b"\4" + numbers(record, bits, "Qx", "Qy"), b"digest", signature)
            assert outcome == (REFUSED if record["Result"].startswith("P") else BAD_KEY)


@NIST
def test_signatures_are_rfc_6979s(bits):
    name, signer = "ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt", program("sign", f"p{bits}-umaal-divsteps-comb5x1-hash1")
    pem = re.search(rf"(?s)PrivateKey=P-{bits}_PRIV\n(.*?END PRIVATE KEY-----)", text_of(name))[1]
    secret = load_pem_private_key(pem.encode(), None).private_numbers().private_value.to_bytes(bits // 8)
    wanted = {"DigestSign": f"SHA{bits}", "Key": f"P-{bits}_PRIV"}
    own = [record for record in records(name) if wanted.items() <= record.items()]
    assert len(own) >= 2
    for record in own:
        digest = hashlib.new(f"sha{bits}", record["Input"].strip('"').encode()).digest()
        expected = b"".join(half.to_bytes(bits // 8) for half in decode_dss_signature(bytes.fromhex(record["Output"])))
        assert call(signer, bits // 4, secret, digest, len(digest), None, 0) == (DONE, expected)
