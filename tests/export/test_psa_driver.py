"""The PSA driver inside Debian's Mbed TLS 3.6, against `cryptography` and in handshakes with OpenSSL."""

import hashlib
import socket
import subprocess
from contextlib import contextmanager
from ctypes import byref, c_char_p, c_size_t, create_string_buffer
from dataclasses import replace

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils, x25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from cyclescout.export import Bundle, write_folder
from cyclescout.export.c_files import c_files
from cyclescout.export.choice import choose_rows
from cyclescout.export.figures import row_figures
from cyclescout.export.interfaces import interface_for
from cyclescout.export.psa_driver import PsaDriver
from tests.support import psa as api
from tests.support.exports import as_if_explored, exported, stage
from tests.support.keys import openssl, private, public, rsa_key
from tests.support.packages import require
from tests.support.psa import HASHES, Psa, PsaStatus

FAST = {"kernel": "umaal", "rows": 4, "squaring": "dedicated", "reduction": "montgomery", "constants": "stored"}
CURVES = {"p256": ec.SECP256R1(), "p384": ec.SECP384R1(), "p521": ec.SECP521R1()}
RSA_SIGN = stage("rsa-sign", "private", FAST | {"blinding": "yes"}, padding="pss")
RSA_VERIFY = stage("rsa-verify", "verify", FAST | {"constants": "computed"}, padding="pkcs1", key_is_fixed=False)


def on_curve(curve, operation, **fields):
    parameters = {"field": "umaal", "inversion": "divsteps"} | fields.pop("parameters", {})
    return {"name": f"{curve}-{operation}", "space": curve, "operation": operation, "conventional": parameters} | fields


STAGES = (
    RSA_SIGN,
    RSA_VERIFY,
    *(on_curve("x25519", operation) for operation in ("generate", "agree")),
    *(on_curve(curve, operation) for curve in ("p256", "p384") for operation in ("agree", "sign", "verify")),
)


def explored(*stages):
    result = as_if_explored("cortex-m4", *stages)
    winners = (replace(own.winner, deployable=True, warnings=()) for own in result.stages)
    stages = (replace(own, winner=row, ranking=(row,)) for own, row in zip(result.stages, winners, strict=True))
    return replace(result, stages=tuple(stages))


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    require("gcc")
    exported(explored(*STAGES), folder := tmp_path_factory.mktemp("psa-export"))
    return folder


@pytest.fixture(scope="module")
def built(export, tmp_path_factory):
    return Psa(export, tmp_path_factory.mktemp("psa"))


@pytest.fixture
def psa(built):
    """Whatever a test does, the driver must wipe and free all that it took."""
    for name in ("has_no_memory", "has_no_entropy", "random_bytes", "unwiped_blocks", "held_blocks"):
        built.variable(name).value = 0
    built.variable("scripted_random", c_char_p).value = None
    built.taken("served"), built.taken("passed_on")
    assert built.call("psa_crypto_init") == PsaStatus.SUCCESS
    yield built
    built.library.mbedtls_psa_crypto_free()
    assert (built.variable("unwiped_blocks").value, built.variable("held_blocks").value) == (0, 0)


def hashed(name):
    """A digest, and its algorithm for `cryptography`."""
    return hashlib.new(name, b"message").digest(), utils.Prehashed(getattr(hashes, name.upper())())


def pair_of(key):
    if isinstance(key, rsa.RSAPrivateKey):
        return api.RSA_PAIR, private(key, Encoding.DER, PrivateFormat.TraditionalOpenSSL)
    return api.NIST_PAIR, key.private_numbers().private_value.to_bytes(-(-key.key_size // 8))


def public_of(key):
    if isinstance(key, rsa.RSAPrivateKey):
        return api.RSA_PUBLIC, public(key, Encoding.DER, PublicFormat.PKCS1)
    return api.NIST_PUBLIC, public(key, Encoding.X962, PublicFormat.UncompressedPoint)


def pss(name, salt_bytes):
    return padding.PSS(padding.MGF1(getattr(hashes, name.upper())()), salt_bytes)


def ecdsa_by_oracle(key, name):
    digest, kind = hashed(name)
    halves = utils.decode_dss_signature(key.sign(digest, ec.ECDSA(kind, deterministic_signing=True)))
    return b"".join(half.to_bytes(-(-key.key_size // 8)) for half in halves)


def spoiled(content):
    return content[:-1] + bytes([content[-1] ^ 1])


@pytest.mark.parametrize("name", HASHES)
def test_rsa_signs_with_both_paddings_and_fresh_blinding(psa, name):
    key, (digest, kind) = rsa_key(bits=2048), hashed(name)
    assert psa.sign(*pair_of(key), api.PKCS1 + HASHES[name], digest) == key.sign(digest, padding.PKCS1v15(), kind)
    assert psa.variable("random_bytes").value > 256
    signatures = {psa.sign(*pair_of(key), api.PSS + HASHES[name], digest) for _ in range(2)}
    for signature in signatures:
        key.public_key().verify(signature, digest, pss(name, len(digest)), kind)
    assert (len(signatures), psa.taken("served")) == (2, {"sign_hash": 3})


@pytest.mark.parametrize("bits", [1024, 2048])
def test_rsa_accepts_only_a_good_signature_with_the_salt_that_was_asked_for(psa, bits):
    key, (digest, kind) = rsa_key(bits=bits), hashed("sha256")

    def accepts(alg, signature, form=public_of):
        status = psa.verify(*form(key), alg + HASHES["sha256"], digest, signature)
        assert status in (PsaStatus.SUCCESS, PsaStatus.INVALID_SIGNATURE)
        return status == PsaStatus.SUCCESS

    for alg, scheme in (api.PKCS1, padding.PKCS1v15()), (api.PSS, pss("sha256", 32)):
        good = key.sign(digest, scheme, kind)
        assert (accepts(alg, good), accepts(alg, good, pair_of)) == (True, True)
        assert not any(accepts(alg, bad) for bad in (spoiled(good), good[1:], b"\0" + good, b"\xff" * len(good), b""))
    short_salt = key.sign(digest, pss("sha256", 20), kind)
    assert (accepts(api.PSS, short_salt), accepts(api.PSS_ANY_SALT, short_salt)) == (False, True)
    assert (psa.taken("served"), psa.taken("passed_on")) == ({"verify_hash": 16}, {})


def test_a_key_whose_numbers_do_not_belong_together_gives_no_signature(psa):
    key, (digest, _) = rsa_key(bits=2048), hashed("sha256")
    key_type, content = pair_of(key)
    assert psa.sign(key_type, spoiled(content), api.PKCS1 + HASHES["sha256"], digest) == PsaStatus.CORRUPTION_DETECTED
    assert psa.taken("served") == {"sign_hash": 1}


@pytest.mark.parametrize(
    "shape", [{"bits": 1024}, {"bits": 2048, "prime_bits": (1056, 992)}, {"bits": 2048, "exponent": 2**64 + 13}]
)
def test_an_rsa_key_that_no_stage_takes_is_left_to_mbed_tls(psa, shape):
    key, (digest, kind) = rsa_key(**shape), hashed("sha256")
    assert psa.sign(*pair_of(key), api.PKCS1 + HASHES["sha256"], digest) == key.sign(digest, padding.PKCS1v15(), kind)
    assert (psa.taken("served"), psa.taken("passed_on")) == ({}, {"sign_hash": 1})


@pytest.mark.parametrize(
    ("curve", "name", "outcome"),
    [
        ("p256", "sha256", "served"),
        ("p384", "sha384", "served"),
        ("p256", "sha384", "passed_on"),
        ("p521", "sha512", "passed_on"),
    ],
)
def test_a_deterministic_signature_is_that_of_rfc_6979_whoever_makes_it(psa, curve, name, outcome):
    key = ec.derive_private_key(3**150, CURVES[curve])
    signature = psa.sign(*pair_of(key), api.DETERMINISTIC_ECDSA + HASHES[name], hashed(name)[0])
    assert (signature, psa.taken(outcome)) == (ecdsa_by_oracle(key, name), {"sign_hash": 1})


@pytest.mark.parametrize("curve", ["p256", "p384"])
@pytest.mark.parametrize("name", ["sha256", "sha512"])
def test_ecdsa_signs_afresh_and_verifies_with_any_hash(psa, curve, name):
    key, (digest, kind), alg = ec.derive_private_key(3**150, CURVES[curve]), hashed(name), api.ECDSA + HASHES[name]
    signatures = {psa.sign(*pair_of(key), alg, digest) for _ in range(2)}
    for signature in signatures:
        halves = signature[: len(signature) // 2], signature[len(signature) // 2 :]
        key.public_key().verify(utils.encode_dss_signature(*map(int.from_bytes, halves)), digest, ec.ECDSA(kind))
    good = ecdsa_by_oracle(key, name)
    for form in public_of, pair_of:
        assert psa.verify(*form(key), alg, digest, good) == PsaStatus.SUCCESS
    for bad in spoiled(good), good[1:], bytes(len(good)):
        assert psa.verify(*public_of(key), alg, digest, bad) == PsaStatus.INVALID_SIGNATURE
    assert (len(signatures), psa.taken("served")) == (2, {"sign_hash": 2, "verify_hash": 5})


@pytest.mark.parametrize("curve", ["p256", "p384"])
def test_ecdh_draws_a_key_within_the_order_and_refuses_what_is_no_point(psa, curve):
    peer = ec.derive_private_key(3**150, CURVES[curve])
    order, length, point = peer.curve.group_order, peer.key_size // 8, public_of(peer)[1]
    draws = b"".join(number.to_bytes(length) for number in (0, order, order + 256, order - 1))
    psa.variable("scripted_random", c_char_p).value = draws
    key, own = psa.key(api.NIST_PAIR, api.ECDH, bits=peer.key_size), ec.derive_private_key(order - 1, peer.curve)
    assert psa.output_of("psa_export_key", key) == pair_of(own)[1]
    assert psa.output_of("psa_export_public_key", key) == public_of(own)[1]
    assert psa.agree(key, point) == peer.exchange(ec.ECDH(), own.public_key())
    for bad in spoiled(point), point[:-1], b"\0", b"\4" + bytes(2 * length):
        assert psa.agree(key, bad) == PsaStatus.INVALID_ARGUMENT
    assert psa.taken("served") == {"generate_key": 1, "export_public_key": 1, "key_agreement": 5}


def test_x25519_stores_a_clamped_key_and_refuses_a_point_of_small_order(psa):
    psa.variable("scripted_random", c_char_p).value = draw = b"\xbf" * 32
    key, own = psa.key(api.MONTGOMERY_PAIR, api.ECDH, bits=255), x25519.X25519PrivateKey.from_private_bytes(draw)
    peer = x25519.X25519PrivateKey.generate().public_key()
    assert psa.output_of("psa_export_key", key) == b"\xb8" + draw[2:] + b"\x7f"
    assert psa.output_of("psa_export_public_key", key) == own.public_key().public_bytes_raw()
    assert psa.agree(key, peer.public_bytes_raw()) == own.exchange(peer)
    for bad in bytes(32), b"\1" + bytes(31), bytes(31):
        assert psa.agree(key, bad) == PsaStatus.INVALID_ARGUMENT
    assert psa.taken("served") == {"generate_key": 1, "export_public_key": 1, "key_agreement": 4}


@pytest.mark.parametrize("alg", [api.PKCS1, api.ECDSA], ids=["rsa", "ecdsa"])
def test_nothing_is_signed_without_room_memory_or_random_numbers(psa, alg):
    key = rsa_key(bits=2048) if alg == api.PKCS1 else ec.derive_private_key(7, CURVES["p256"])
    signing = (*pair_of(key), alg + HASHES["sha256"], hashed("sha256")[0])
    assert psa.sign(*signing, room=63) == PsaStatus.BUFFER_TOO_SMALL
    psa.variable("has_no_memory").value = 1
    assert psa.sign(*signing) == PsaStatus.INSUFFICIENT_MEMORY
    psa.variable("has_no_memory").value, psa.variable("has_no_entropy").value = 0, 1
    assert psa.sign(*signing) == PsaStatus.INSUFFICIENT_ENTROPY
    assert psa.taken("served") == {"sign_hash": 3}


def test_an_rsa_signature_may_overwrite_its_hash(psa):
    """Mbed TLS copies both unless it is told not to, so this calls the driver itself."""
    key, (digest, kind), alg = rsa_key(bits=2048), hashed("sha256"), api.PKCS1 + HASHES["sha256"]
    (key_type, content), attributes, both = pair_of(key), create_string_buffer(256), create_string_buffer(digest, 256)
    assert psa.call("psa_get_key_attributes", psa.key(key_type, alg, content), attributes) == PsaStatus.SUCCESS
    arguments = attributes, content, len(content), alg, both, len(digest), both, len(both), byref(c_size_t())
    assert psa.call("cyclescout_transparent_sign_hash", *arguments) == PsaStatus.SUCCESS
    assert both.raw == key.sign(digest, padding.PKCS1v15(), kind)


def certify(folder, kind):
    """An authority, and under it `own.pem` and `peer.pem`, each with its key."""
    algorithm = "rsa:2048" if kind == "rsa" else f"ec -pkeyopt ec_paramgen_curve:{kind}"
    for name in "authority", "own", "peer":
        issuer = "" if name == "authority" else f"-CA {folder}/authority.pem"
        files = f"-keyout {folder}/{name}.key -out {folder}/{name}.pem"
        openssl(f"req -x509 -newkey {algorithm} -nodes -subj /CN={name} {issuer} {files}")
        with (folder / f"{name}.pem").open("a") as both:
            both.write((folder / f"{name}.key").read_text())


@contextmanager
def openssl_peer(folder, role, options):
    """Yields a connection to an OpenSSL that takes the other role, and that process."""
    options = f"{options} -cert peer.pem -CAfile authority.pem -verify_return_error"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        client = f"s_client -verify 1 -ign_eof -connect 127.0.0.1:{listener.getsockname()[1]}"
        # Mbed TLS offers PSS first for the sake of TLS 1.3, and then refuses it in a key exchange of TLS 1.2.
        command = client if role == "server" else "s_server -serverpref -Verify 1 -naccept 1 -accept 127.0.0.1:0"
        arguments = [require("openssl"), *command.split(), *options.split()]
        with subprocess.Popen(arguments, cwd=folder, text=True, **pipes) as peer:
            try:
                if role == "server":
                    connection = listener.accept()[0]
                else:
                    port = next(line for line in peer.stdout if line.startswith("ACCEPT")).rpartition(":")[2]
                    connection = socket.create_connection(("127.0.0.1", int(port)))
                with connection:
                    yield connection, peer
            finally:
                peer.kill()


@pytest.fixture(scope="module", params=[("rsa", "X25519"), ("P-256", "P-256"), ("P-384", "P-384")], ids="-".join)
def certified(request, tmp_path_factory):
    certify(folder := tmp_path_factory.mktemp("certificates"), request.param[0])
    return folder, request.param[1]


@pytest.mark.parametrize("role", ["client", "server"])
@pytest.mark.parametrize("version", ["tls1_3", "tls1_2"])
def test_the_driver_does_every_public_key_operation_of_a_handshake_with_openssl(psa, certified, role, version):
    folder, group = certified
    # In TLS 1.2 the hash of a signature may follow the suite, and a deterministic one needs the curve's own.
    bits, suite = ("384", "AES256-GCM-SHA384") if group == "P-384" else ("256", "AES128-GCM-SHA256")
    signatures = f"ECDSA+SHA{bits}:RSA+SHA256:RSA-PSS+SHA256"
    options = f"-{version} -groups {group} -sigalgs {signatures} -cipher ECDHE-RSA-{suite}:ECDHE-ECDSA-{suite}"
    with openssl_peer(folder, role, options) as (connection, peer):
        files = (bytes(folder / name) for name in ("authority.pem", "own.pem"))
        assert psa.library.shake_hands(connection.fileno(), role == "server", *files) == 0
        assert "through the driver\n" in iter(peer.stdout)
    served = psa.taken("served")
    assert (served["sign_hash"], served["verify_hash"], served["key_agreement"]) == (1, 2, 1)
    assert min(served["generate_key"], served["export_public_key"]) >= 1
    assert psa.taken("passed_on") == {}


def test_the_readme_says_what_each_stage_serves(export):
    readme = (export / "README.md").read_text()
    assert "| p384-agree | ECDH with P-384 |" in readme
    assert "| rsa-sign | signing with RSA private keys of 2048 bits" in readme
    assert "python3 adapters/psa/apply_hooks.py MBEDTLS_FOLDER" in readme


def interfaces(*stages):
    return [interface_for(row) for row in choose_rows(explored(*stages), {}, None, allow_undeployable=True)]


@pytest.mark.parametrize(
    ("refused", "cause"),
    [
        (stage("refused", "private", FAST), "`--axis blinding=yes`"),
        (stage("refused", "private", FAST | {"blinding": "yes", "check": "no"}), "must not be shipped"),
        (
            on_curve(
                "p256",
                "verify",
                name="refused",
                fixed_key=True,
                parameters={"comb": "4x1", "window": "none", "base_window": "none"},
            ),
            "`fixed_key`",
        ),
    ],
    ids=["unblinded", "unchecked", "fixed-key"],
)
def test_a_stage_that_cannot_stand_in_for_mbed_tls_is_left_out_with_the_cause(refused, cause):
    alone, beside = PsaDriver(interfaces(refused)), PsaDriver(interfaces(refused, RSA_VERIFY))
    assert alone.files() == {}
    assert "refused" not in beside.files()["adapters/psa/cyclescout_psa.c"]
    for driver in alone, beside:
        assert cause in driver.readme_parts()[0].partition("Stage refused is not in the driver.")[2]


@pytest.mark.parametrize("only", STAGES[:4], ids=lambda only: only["name"])
def test_the_driver_of_a_single_stage_compiles_without_a_warning(built, only, tmp_path):
    stages = interfaces(only)
    files = c_files(stages, {own.name: row_figures(own) for own in stages}) | PsaDriver(stages).files()
    write_folder(Bundle(files, {}, {}), tmp_path)
    built.compile_driver(tmp_path, tmp_path / "driver.o")
    assert b"cyclescout_stage_" in (tmp_path / "driver.o").read_bytes()
