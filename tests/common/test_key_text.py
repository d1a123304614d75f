import base64
import json
import re
from random import Random
from urllib.parse import quote

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat

from cyclescout.common.errors import InputError
from cyclescout.common.key_text import holds_private_key, misplaced_key, without_keys
from tests.support.keys import certificate, ec_key, jwk, pem, private, public, rsa_key, wrapped

KEY = rsa_key()
DER = private(KEY, Encoding.DER)
PRIVATE_KEYS = {
    "PEM": private(KEY).decode(),
    "PEM in a line": private(KEY).decode().replace("\n", " "),
    "PEM in JSON": json.dumps(private(KEY).decode()),
    "PEM in a URL": quote(private(KEY), safe=""),
    "PEM in base64": base64.b64encode(private(KEY)).decode(),
    "body": wrapped(DER),
    "PKCS 1 body": wrapped(private(KEY, Encoding.DER, PrivateFormat.TraditionalOpenSSL), 9999),
    "SEC 1 body": wrapped(private(ec_key(7**90), Encoding.DER, PrivateFormat.TraditionalOpenSSL)),
    "Ed25519 body": wrapped(private(ed25519.Ed25519PrivateKey.from_private_bytes(DER[-32:]), Encoding.DER)),
    "OpenSSH body": private(KEY, form=PrivateFormat.OpenSSH).decode().split("-----")[2],
    "hex": DER.hex(),
    "hex with colons": DER.hex(":").upper(),
    "array": ", ".join(f"{byte:#04x}" for byte in DER),
    "JWK": json.dumps(jwk(d=KEY.private_numbers().d)),
}


@pytest.mark.parametrize("form", PRIVATE_KEYS)
def test_a_private_key_is_recognised_and_no_message_keeps_a_piece(form):
    text = PRIVATE_KEYS[form]
    assert holds_private_key(f"--set role={text}")
    for quoted in (text, repr(text), repr(text[:80]), f"{text!r:.60}"):
        message = str(InputError(f"Unknown value {quoted}. Valid: client, server."))
        assert not re.search(r"[\w+/]{12}|(\w\w\W+){8}", message)
        assert message.endswith(". Valid: client, server.")


def test_any_line_from_the_middle_of_a_key_is_hidden():
    random = Random(1)
    for _ in range(500):
        line = base64.b64encode(random.randbytes(48)).decode()
        assert without_keys(f"Cannot read {line}: no such file") == "Cannot read [hidden: may be a key]: no such file"


@pytest.mark.parametrize(
    "message",
    [
        "Cannot read /home/Alex/Projects/SmartMeter2/BootLoader/KeyStore/Device01/private_key.pem: No such file.",
        "/var/lib/cyclescout/cache/builds/3fa85f6457174562b3fc2c963f66afa6/image is damaged.",
        "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256 is no suite. Valid: 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20.",
        "Unknown configuration 'w32-umaal-schoolbook-montgomery-window4-garner-checked-blinded'.",
    ],
)
def test_paths_and_names_stay(message):
    assert without_keys(message) == message


def test_data_hashes_and_public_keys_are_not_refused():
    data = Random(2).randbytes(300)
    harmless = (data.hex(), wrapped(data), public(KEY).decode(), pem(certificate("device", KEY)).decode())
    assert not any(map(holds_private_key, harmless))


def test_a_key_is_misplaced_in_any_field_but_its_own():
    text = PRIVATE_KEYS["body"]
    assert misplaced_key({"options": {"key": [text], "chain": text}}) is None
    assert misplaced_key({"workload": {"stages": [{"description": text}]}}) == "description"
    assert misplaced_key({"settings": {text: 1}}) == "[hidden: may be a key]"
