"""The kinds of key beyond RSA and groups. `cryptography`, OpenSSL and the RFCs give the expected values."""

import base64
import json
import pickle
import subprocess
import sys
from datetime import datetime
from hashlib import sha3_256, shake_128

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, mldsa, mlkem, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from cyclescout.common.documents import validate
from cyclescout.common.errors import InputError
from cyclescout.common.key_text import holds_private_key
from cyclescout.explorer import Options, ffdhe_group, read_chain, read_key, read_real_key, stand_in_key
from cyclescout.explorer.keys import Chain, inspect_key, keys_in
from tests.support import keys
from tests.support.keys import armoured, certificate, der, openssl, pem, private, public, rsa_key, ssh_strings, wrapped

SEED = shake_128(b"seed").digest(64)
KEYS = {
    "p256": ec.derive_private_key(int.from_bytes(SEED[:32]), ec.SECP256R1()),
    "p384": ec.derive_private_key(int.from_bytes(SEED[:48]), ec.SECP384R1()),
    "ed25519": ed25519.Ed25519PrivateKey.from_private_bytes(SEED[:32]),
    "x25519": x25519.X25519PrivateKey.from_private_bytes(SEED[:32]),
    "ml-kem-768": mlkem.MLKEM768PrivateKey.from_seed_bytes(SEED),
    "ml-kem-1024": mlkem.MLKEM1024PrivateKey.from_seed_bytes(SEED),
    "ml-dsa-44": mldsa.MLDSA44PrivateKey.from_seed_bytes(SEED[:32]),
    "ml-dsa-65": mldsa.MLDSA65PrivateKey.from_seed_bytes(SEED[:32]),
    "ml-dsa-87": mldsa.MLDSA87PrivateKey.from_seed_bytes(SEED[:32]),
}
CURVES = {"p256": "P-256", "p384": "P-384", "ed25519": "Ed25519", "x25519": "X25519"}
# RFC 8554, 6.1: two levels; LMS_SHA256_M32_H10 and LMOTS_SHA256_N32_W4; an identifier and a root.
HSS = bytes.fromhex("00000002 00000006 00000003") + SEED[:48]
LMS_IDENTIFIER = der(bytes.fromhex("060b2a864886f70d0109100311"))


def raw(key, form=PublicFormat.UncompressedPoint):
    is_point = isinstance(key, ec.EllipticCurvePrivateKey)
    return public(key, Encoding.X962, form) if is_point else key.public_key().public_bytes_raw()


def secret(name):
    return SEED[: 64 if "kem" in name else 48 if name == "p384" else 32]


def c_array(name, data):
    rows = (", ".join(f"0x{byte:02x}" for byte in data[start : start + 8]) for start in range(0, len(data), 8))
    return (
        f"const unsigned char {name}[] = {{\n    " + ",\n    ".join(rows) + f",\n}};\nint {name}_len = {len(data)};\n"
    )


def logged(data):
    rows = (data[start : start + 16].hex(" ") for start in range(0, len(data), 16))
    return "".join(f"\x1b[0;32mI ({310 + number}) boot: {row}\x1b[0m\r\n" for number, row in enumerate(rows))


def web_key(name, **more):
    data = raw(KEYS[name])
    if name[0] == "p":
        fixed, parts = (
            {"kty": "EC", "crv": CURVES[name]},
            {"x": data[1 : len(data) // 2 + 1], "y": data[len(data) // 2 + 1 :]},
        )
    elif name in CURVES:
        fixed, parts = {"kty": "OKP", "crv": CURVES[name]}, {"x": data}
    else:
        fixed, parts = {"kty": "AKP", "alg": name.upper()}, {"pub": data}
    encoded = {member: base64.urlsafe_b64encode(value).decode().rstrip("=") for member, value in (parts | more).items()}
    return json.dumps(fixed | encoded)


def issued(subject, key, issuer, issuer_key, hashing):
    dates = datetime(2001, 1, 1), datetime(2002, 1, 1)
    builder = x509.CertificateBuilder(keys.name(issuer), keys.name(subject), key.public_key(), 5, *dates)
    return builder.sign(issuer_key, hashing)


def public_forms(name):
    key = KEYS[name]
    info = public(key, Encoding.DER)
    program = shake_128(b"program").digest(3000)
    forms = {
        "SPKI": public(key),
        "bare base64": wrapped(info),
        "certificate": pem(issued("device", key, "Root", rsa_key(), hashes.SHA256())),
        "JWK": web_key(name),
        "MCUboot's array": c_array(f"{name.replace('-', '_')}_pub_key", info),
        "image": program + info + program,
        "log": logged(info),
        "bare array": c_array(f"{name.replace('-', '_')}_public_key", raw(key)),
    }
    if name in ("p256", "p384", "ed25519"):
        forms["SSH"] = public(key, Encoding.OpenSSH, PublicFormat.OpenSSH) + b" build@example"
    if "25519" not in name:
        forms |= {"bare bytes": raw(key), "bare log": logged(raw(key))}
    if name[0] == "p":
        point = key.public_key().public_numbers()
        forms["compressed"] = raw(key, PublicFormat.CompressedPoint).hex()
        forms["compressed SPKI"] = der(
            der(info[4 : 4 + info[3]]), der(b"\0", raw(key, PublicFormat.CompressedPoint), tag=3)
        )
        forms["without its prefix"] = c_array("verifier", raw(key)[1:])
        forms["coordinates"] = f"Qx = 0x{point.x:0{key.key_size // 4}x}\nQy = 0x{point.y:0{key.key_size // 4}x}\n"
    return forms


def private_forms(name):
    key = KEYS[name]
    forms = {
        "PKCS 8": private(key),
        "MCUboot's array": c_array("enc_priv_key", private(key, Encoding.DER)),
        "JWK": web_key(name, **{"d" if name in CURVES else "priv": secret(name)}),
        "with its public key": public(key) + private(key),
    }
    if name[0] == "p":
        forms["SEC 1"] = private(key, form=PrivateFormat.TraditionalOpenSSL)
    if name in ("p256", "p384", "ed25519"):
        blob = base64.b64decode(public(key, Encoding.OpenSSH, PublicFormat.OpenSSH).split()[1])
        hidden = ssh_strings(secret(name) if name == "ed25519" else int.from_bytes(secret(name)))
        forms["OpenSSH"] = private(key, form=PrivateFormat.OpenSSH)
        forms["PuTTY"] = (
            f"PuTTY-User-Key-File-3: any\nEncryption: none\nPublic-Lines: 2\n{wrapped(blob)}\n"
            f"Private-Lines: 1\n{wrapped(hidden)}\nPrivate-MAC: 00\n"
        )
    return forms


@pytest.mark.parametrize("name", KEYS)
def test_a_public_key_is_the_same_in_every_form(name):
    for form, content in public_forms(name).items():
        key = read_key(content, form)
        assert (key.parameter_set, key.encoded) == (name, raw(KEYS[name])), form
    assert Options.model_validate_json(Options(key=key).model_dump_json()).key == key


@pytest.mark.parametrize("name", KEYS)
def test_a_private_key_becomes_its_shape_unless_the_real_one_is_asked_for(name):
    for form, content in private_forms(name).items():
        text = content if isinstance(content, str) else content.decode()
        assert Options(key=text).model_dump(mode="json")["key"] == {"parameter_set": name}, form
        assert holds_private_key(text), form
        real = read_real_key(content, form)
        assert real.secret == secret(name), form
    assert repr(real) == f"<private {CURVES.get(name, name.upper())} key>"
    with pytest.raises(TypeError, match="never"):
        pickle.dumps(real)
    assert stand_in_key(real.shape, "1") == stand_in_key(real.shape, "1") != stand_in_key(real.shape, "2")


@pytest.mark.parametrize("name", CURVES)
def test_openssl_text_gives_the_same_key_as_the_file(name):
    assert read_real_key(openssl("pkey -text -noout", private(KEYS[name]))).public.encoded == raw(KEYS[name])
    assert read_key(openssl("pkey -text_pub -noout", private(KEYS[name]))).encoded == raw(KEYS[name])


@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
def test_a_curves_parameters_may_stand_before_the_key(encoding):
    assert read_key(openssl(f"ecparam -name secp384r1 -genkey -param_enc {encoding}")).parameter_set == "p384"


def test_openssl_text_of_a_dsa_key_is_not_taken_for_a_group():
    text = "pub:\n    00:c1:7a\nP:\n    " + ffdhe_group(2048).p.to_bytes(256).hex(":") + "\nG:\n    00:02\n"
    with pytest.raises(InputError, match="DSA"):
        read_key(text)


def test_two_bare_keys_in_a_source_are_not_taken_for_one():
    other = ed25519.Ed25519PrivateKey.from_private_bytes(SEED[32:])
    with pytest.raises(InputError, match="2 different keys"):
        read_real_key(c_array("ed25519_pub0", raw(KEYS["ed25519"])) + c_array("ed25519_pub1", raw(other)))


def test_an_expanded_ml_kem_key_is_checked_against_its_hash():
    encapsulation = bytes(768) + SEED[:32]
    expanded = bytes(768) + encapsulation + sha3_256(encapsulation).digest() + SEED[32:]

    def info(content):
        return der(0, der(bytes.fromhex("0609608648016503040401")), der(der(content, tag=4), tag=4))

    key = read_real_key(info(expanded))
    assert (key.parameter_set, key.public.encoded) == ("ml-kem-512", encapsulation)
    with pytest.raises(InputError, match="damaged"):
        read_key(info(expanded[:800] + b"\1" + expanded[801:]))


def test_an_lms_key_gives_its_levels_and_its_top_tree():
    wrapped_twice = der(LMS_IDENTIFIER, der(b"\0", der(HSS, tag=4), tag=3))
    info = der(LMS_IDENTIFIER, der(b"\0", HSS, tag=3))
    for content in (HSS, HSS.hex(), c_array("root", HSS), logged(HSS), armoured("PUBLIC KEY", info), wrapped_twice):
        key = read_key(content)
        assert (key.kind, key.parameter_set, key.levels, key.hss) == ("lms", "lms-h10-w4", 2, HSS)
    assert read_key(HSS[4:]).levels == 1
    assert Options.model_validate_json(Options(key=key).model_dump_json()).key == key


REFUSED = [
    ("secp521r1", private(ec.derive_private_key(7, ec.SECP521R1()))),
    ("secp521r1", public(ec.derive_private_key(7, ec.SECP521R1()), Encoding.OpenSSH, PublicFormat.OpenSSH)),
    ("secp256k1", public(ec.derive_private_key(7, ec.SECP256K1()))),
    ("secp256k1", private(ec.derive_private_key(7, ec.SECP256K1()), form=PrivateFormat.TraditionalOpenSSL)),
    ("brainpoolp256r1", pem(certificate("meter", ec.derive_private_key(7, ec.BrainpoolP256R1())))),
    ("P-521", web_key("p256").replace("P-256", "P-521")),
    ("Ed448", private(ed448.Ed448PrivateKey.from_private_bytes(SEED[:57]))),
    ("SHA-256/192", bytes.fromhex("00000001 0000000b 00000008") + SEED[:40]),
    ("not on P-256", web_key("p256", y=bytes(range(32)))),
    ("do not match", web_key("p256", d=bytes(range(32)))),
    ("not a valid Ed25519", web_key("ed25519", x=(2).to_bytes(32, "little"))),
    ("not a valid ML-KEM-768", web_key("ml-kem-768", pub=b"\xff" * 1184)),
    ("no key was found", SEED[:32].hex()),
    ("no key was found", bytes(1312)),
    ("2 different keys, of 256, 384 bits", public(KEYS["p256"]) + public(KEYS["p384"])),
]


@pytest.mark.parametrize(("cause", "content"), REFUSED, ids=[cause for cause, _ in REFUSED])
def test_what_is_lacking_or_invalid_is_refused_by_name(cause, content):
    with pytest.raises(InputError, match=cause):
        read_key(content)


def test_keys_of_several_kinds_are_given_together():
    group = armoured("DH PARAMETERS", der(ffdhe_group(2048).p, 2))
    texts = [
        text.decode() for text in (public(KEYS["ml-dsa-44"]), private(KEYS["ml-dsa-44"]), public(KEYS["p256"]), group)
    ]
    options = Options(key=texts)
    assert [key.parameter_set for key in keys_in(options.key)] == ["ffdhe2048", "p256", "ml-dsa-44"]
    assert options.model_dump(mode="json")["key"]["keys"][2] == {"parameter_set": "ml-dsa-44"}
    assert Options.model_validate_json(options.model_dump_json()) == options
    both = inspect_key(private(KEYS["p256"]) + private(rsa_key()))
    assert (both.key.kind, [key.kind for key in both.beside]) == ("rsa", ["ec"])
    with pytest.raises(InputError, match="text 2 and text 1 hold different elliptic-curve keys"):
        validate(Options, {"key": [public(KEYS["p256"]).decode(), private(keys.ec_key()).decode()]}, "Options")


@pytest.mark.parametrize(
    ("table", "cause"),
    [({"parameter_set": "p521"}, "expected one of p256"), ({"parameter_set": "p256", "encoded": "04"}, "not a valid")],
)
def test_a_stored_key_is_checked(table, cause):
    with pytest.raises(InputError, match=cause):
        validate(Options, {"key": table}, "Options")


def test_a_chain_records_what_each_signature_costs_and_weighs():
    path = [
        issued("device", KEYS["p256"], "P", KEYS["p384"], hashes.SHA384()),
        issued("P", KEYS["p384"], "E", KEYS["ed25519"], None),
        issued("E", KEYS["ed25519"], "M", KEYS["ml-dsa-65"], None),
        issued("M", KEYS["ml-dsa-65"], "R", rsa_key(), hashes.SHA512()),
    ]
    expected = [("p384", "ecdsa", "sha384"), ("ed25519", "ed25519", None), ("ml-dsa-65", "ml-dsa", None)]
    chain = read_chain(pem(*path))
    found = [(link.signer.parameter_set, link.scheme, link.hash) for link in chain.links]
    assert found == [*expected, ("rsa-1024", "rsa-pkcs1", "sha512")]
    assert (chain.key.encoded, chain.links[0].key.encoded) == (raw(KEYS["p256"]), raw(KEYS["p384"]))
    for link, one in zip(chain.links, path, strict=True):
        encoded = one.public_bytes(Encoding.DER)
        assert (link.certificate_bytes, link.signature_bytes) == (len(encoded), len(one.signature))
        assert encoded[4 : 4 + link.signed_bytes] == one.tbs_certificate_bytes
        alone = read_chain(encoded).links[0]
        assert (alone.key, alone.signer.parameter_set) == (None, link.signer.parameter_set)
    assert Chain.model_validate_json(chain.model_dump_json()) == chain


def test_no_family_is_asked_for_its_keys_until_there_is_one():
    script = "import sys, cyclescout.explorer as e; e.Options(); print(*(m for m in sys.modules if '.keys' in m))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "explorer.keys" in loaded
    assert "families" not in loaded
    assert "formats" not in loaded
