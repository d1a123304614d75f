"""The exported functions on curves, against `cryptography`."""

import ctypes
import hashlib
from random import Random

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, utils, x25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from cyclescout.common.errors import InputError
from cyclescout.export.key_packing import read_layout
from tests.support.exports import Bytes, Loaded, Status, as_if_explored, exported, run
from tests.support.packages import require

FAST = {"field": "umaal-fpu", "inversion": "divsteps"}
FIXED = {"fixed_key": True, "conventional": FAST | {"comb": "4x1", "window": "none", "base_window": "none"}}
STAGES = (
    {"name": "pair", "space": "x25519", "operation": "generate", "conventional": FAST | {"comb": "4x1"}},
    {"name": "x", "space": "x25519", "operation": "agree", "conventional": FAST},
    {"name": "nist", "space": "p256", "operation": "agree", "conventional": FAST},
    {"name": "signer", "space": "p256", "operation": "sign", "encoding": "der", "conventional": FAST},
    {"name": "checker", "space": "p256", "operation": "verify", "conventional": FAST},
    {"name": "boot", "space": "p256", "operation": "verify", **FIXED},
    {"name": "ed-signer", "space": "ed25519", "operation": "sign", "conventional": FAST},
    {"name": "ed-boot", "space": "ed25519", "operation": "verify", **FIXED},
)
KEY = ec.derive_private_key(Random(1).getrandbits(255), ec.SECP256R1())
SECRET = KEY.private_numbers().private_value.to_bytes(32)
POINT = KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
DETERMINISTIC = ec.ECDSA(utils.Prehashed(hashes.SHA256()), deterministic_signing=True)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    require("gcc")
    folder = tmp_path_factory.mktemp("curves")
    exported(as_if_explored("cortex-m4f", *STAGES), folder)
    return Loaded(folder)


def call(export, name, *inputs, room=0):
    """Its status and its output. A function with a secret must leave the workspace wiped."""
    output, length, workspace = ctypes.create_string_buffer(room or 1), ctypes.c_size_t(room), (ctypes.c_uint64 * 512)()
    outputs = (output, ctypes.c_size_t(room), *([ctypes.byref(length)] if name.endswith("der") else [])) if room else ()
    status = getattr(export.library, f"cyclescout_stage_{name}")(*outputs, *map(Bytes.of, inputs), workspace)
    assert "verify" in name or not any(workspace)
    return Status(status), output.raw[: length.value]


def packed(export, stage, key):
    if hasattr(key, "public_key"):
        return read_layout(export.folder, stage).pack(
            key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()), "Key"
        )
    return read_layout(export.folder, stage).pack(
        key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo), "Key"
    )


def test_its_cases_pass_and_it_wipes_the_fpus_registers(export):
    run(require("make"), "-s", "test", folder=export.folder)
    assert "#define CYCLESCOUT_WIPES_FPU" in (export.folder / "src/api/wipe.h").read_text()


def test_it_agrees_on_keys_and_gives_nothing_for_a_bad_peer(export):
    peer = x25519.X25519PrivateKey.from_private_bytes(b"p" * 32)
    _, public = call(export, "pair_generate", SECRET, room=32)
    shared = peer.exchange(x25519.X25519PublicKey.from_public_bytes(public))
    assert call(export, "x_agree", SECRET, peer.public_key().public_bytes_raw(), room=32) == (Status.OK, shared)
    assert call(export, "nist_agree", SECRET, POINT, room=32) == (Status.OK, KEY.exchange(ec.ECDH(), KEY.public_key()))
    for name, value in (("x", bytes(32)), ("x", b"short"), ("nist", b"\4" + bytes(64)), ("nist", b"\0")):
        assert call(export, f"{name}_agree", SECRET, value, room=32) == (Status.BAD_PEER_VALUE, bytes(32))
    assert call(export, "nist_agree", bytes(32), POINT, room=32) == (Status.BAD_KEY, bytes(32))


def test_its_der_is_cryptographys_at_every_length(export):
    lengths, table = set(), packed(export, "boot", KEY.public_key())
    assert (packed(export, "signer", KEY), call(export, "signer_generate", SECRET, room=65)[1]) == (SECRET, POINT)
    for number in range(400):
        digest = hashlib.sha256(number.to_bytes(2)).digest()
        signature = KEY.sign(digest, DETERMINISTIC)
        if len(signature) not in lengths:
            assert call(export, "signer_sign_der", SECRET, digest, b"", room=72) == (Status.OK, signature)
            assert call(export, "checker_verify_der", POINT, digest, signature)[0] == Status.OK
            assert call(export, "boot_verify_der", table, digest, signature)[0] == Status.OK
        lengths.add(len(signature))
    assert lengths >= {69, 70, 71, 72}


def test_no_other_encoding_of_a_signature_is_taken(export):
    def sequence(*integers):
        content = b"".join(bytes((2, len(integer))) + integer for integer in integers)
        return bytes((0x30, len(content))) + content

    digests = (bytes([number]) * 32 for number in range(99))
    digest = next(one for one in digests if KEY.sign(one, DETERMINISTIC)[:4] == b"\x30\x45\x02\x21")
    good = KEY.sign(digest, DETERMINISTIC)
    r, s = good[4:37], good[39:]
    assert sequence(r, s) == good
    others = [sequence(r[1:], s), sequence(r, b"\0" + s), sequence(b"\0" + r, s), sequence(b"\1" + r[1:], s)]
    others += [
        sequence(r, s, b"\1"),
        sequence(r),
        sequence(r, b""),
        sequence(r, b"\0"),
        good + b"\0",
        b"\x30\x81" + good[1:],
    ]
    others += [good[:length] for length in range(len(good))]
    others += [
        good[:at] + bytes([good[at] ^ 1 << bit]) + good[at + 1 :] for at in (0, 1, 2, 3, 37, 38) for bit in range(8)
    ]
    for other in others:
        assert call(export, "checker_verify_der", POINT, digest, other)[0] == Status.BAD_SIGNATURE, other.hex()
    assert call(export, "checker_verify_der", POINT[:-1] + b"?", digest, good)[0] == Status.BAD_KEY


def test_ed25519_signs_with_an_expanded_key_and_verifies_with_a_packed_one(export):
    key, message = ed25519.Ed25519PrivateKey.from_private_bytes(SECRET), Random(2).randbytes(300)
    status, expanded = call(export, "ed_signer_expand", SECRET, room=96)
    assert (status, expanded[64:]) == (Status.OK, key.public_key().public_bytes_raw())
    assert expanded == packed(export, "ed-signer", key)
    assert call(export, "ed_signer_sign", expanded, message, room=64) == (Status.OK, key.sign(message))
    table = packed(export, "ed-boot", key.public_key())
    assert call(export, "ed_boot_verify", table, message, key.sign(message))[0] == Status.OK
    assert call(export, "ed_boot_verify", table, message[1:], key.sign(message))[0] == Status.BAD_SIGNATURE


def test_key_pack_refuses_a_key_that_the_stage_cannot_take(export):
    mixed_order = ed25519.Ed25519PublicKey.from_public_bytes(b"\4" + bytes(31))
    for stage, key, cause in (
        ("signer", KEY.public_key(), "needs a private key"),
        ("boot", ec.generate_private_key(ec.SECP384R1()), "takes a key of P-256"),
        ("ed-boot", mixed_order, "does not have the curve's order"),
    ):
        with pytest.raises(InputError, match=cause):
            packed(export, stage, key)
