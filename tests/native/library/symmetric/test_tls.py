import datetime
import ssl
from contextlib import suppress
from random import Random

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cyclescout.explorer.spaces.tls_records.oracle import expected_output
from cyclescout.native.library.symmetric.declaration import Message
from cyclescout.native.library.symmetric.tls_suites import HEADROOM_BYTES, PART, SUITES, Session, record_layers
from cyclescout.native.tracer import trace
from cyclescout.native.tracer.group import GroupTracer
from tests.support.sanitized import SanitizedLibrary

OPENSSL_NAMES = {
    "aes128-gcm": "ECDHE-ECDSA-AES128-GCM-SHA256",
    "chacha20-poly1305": "ECDHE-ECDSA-CHACHA20-POLY1305",
    "aes128-cbc-sha256": "ECDHE-ECDSA-AES128-SHA256",
    "aes128-cbc-sha1": "ECDHE-ECDSA-AES128-SHA",
}
# Python has no name for this option of OpenSSL's.
NO_ENCRYPT_THEN_MAC = 1 << 19


def checked_runs(layers):
    random = Random("records")
    for layer in layers:
        session = Session.drawn(random, random.randint(1, 400), 4 * random.randint(4, 40), random.random() < 0.5)
        yield layer.run(session, expected=expected_output(layer.suite, session), label=layer.suite.name)


def test_every_record_layer_gives_the_oracles_records():
    runs = list(checked_runs(record_layers()))
    assert trace(runs, exact=True).run_count == len(runs) > len(SUITES)


def test_every_suite_keeps_within_its_workspace_and_output():
    library = SanitizedLibrary(PART)
    for run in checked_runs(record_layers()):
        assert library.run(run)[1] == run.expected
    library.close()


def self_signed(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(1))
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM))
    return path


def handshake_in_memory(cipher, folder):
    """OpenSSL's server with its input, the master secret, and both randoms."""
    client, server = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    client.check_hostname, client.verify_mode = False, ssl.CERT_NONE
    client.keylog_filename = folder / "keys.log"
    server.load_cert_chain(self_signed(folder / "server.pem"))
    for context in (client, server):
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.options |= NO_ENCRYPT_THEN_MAC
        context.set_ciphers(cipher)
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    sides = (client.wrap_bio(down, up), up), (server.wrap_bio(up, down, server_side=True), down)
    flights = []
    for side, sent in 3 * sides:
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
        flights.append(sent.read())
        sent.write(flights[-1])
    master = bytes.fromhex((folder / "keys.log").read_text().split()[-1])
    return sides[1][0], up, master, flights[0][11:43] + flights[1][11:43]


@pytest.mark.parametrize("name", OPENSSL_NAMES)
def test_openssl_reads_our_records_as_those_of_its_own_client(name, tmp_path):
    server, incoming, master, randoms = handshake_in_memory(OPENSSL_NAMES[name], tmp_path)
    layer = next(layer for layer in record_layers() if layer.suite.name == name)
    data = Random(name).randbytes(250)
    output = GroupTracer(PART).output(layer.run(Session(Message("tls", data, master, randoms), 100, is_resumed=True)))

    step, zeros = layer.suite.record_bytes(100), HEADROOM_BYTES - 5 - layer.suite.explicit_iv_bytes
    for start in range(0, len(output), step):
        incoming.write(output[start + zeros : start + step])
    assert b"".join(server.read() for _ in range(3)) == data
