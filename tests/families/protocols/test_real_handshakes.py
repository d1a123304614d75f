"""The workload's operations and bytes, against connections that OpenSSL and tlslite-ng really make."""

import socket
import ssl
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest
import tlslite
from cryptography.hazmat.primitives import hashes
from kyber_py.ml_kem import ML_KEM_768
from tlslite import handshakehelpers, keyexchange, recordlayer, tlsconnection
from tlslite.utils import cryptomath
from tlslite.utils.ecdsakey import ECDSAKey

from cyclescout.explorer import Options, load_workload
from cyclescout.explorer.workloads.stages import account_of, resolve_stages
from cyclescout.families.protocols.tls13 import handshakes
from cyclescout.families.protocols.tls13.suites import SUITES
from cyclescout.families.protocols.tls13.traffic import HEADER_BYTES, OVERHEAD_BYTES
from tests.support.keys import pem, private
from tests.support.tls.tls13 import HOST, Peer, certified

TLS13 = load_workload("tls13")
DATA_BYTES = 20_000
MESSAGE_NAMES = {
    **{1: "ClientHello", 2: "ServerHello", 4: "NewSessionTicket", 8: "EncryptedExtensions", 11: "Certificate"},
    **{13: "CertificateRequest", 15: "CertificateVerify", 20: "Finished"},
}
OFFERS_BYTES = 120
"""A general library offers more suites, schemes and extensions than a device needs to."""


def modelled(chain=None, **settings):
    options = Options(chain=chain, settings={"session_bytes": 2 * DATA_BYTES, **settings})
    stages = {stage.name: stage for stage in resolve_stages(TLS13, options)}
    return stages, {(one.name, one.is_sent): one.size_bytes for one in account_of(TLS13, options, {}).transfers}


def connect(client_context, server_context, **options):
    """Both peers after data and close_notify in each direction, and the client's handshake messages."""
    messages = {}

    def note(connection, direction, version, content_type, message_type, data):
        if content_type == 22:
            messages[MESSAGE_NAMES[int(message_type)], direction == "write"] = data

    client_context._msg_callback = note
    client, server = Peer(client_context, **options), Peer(server_context)

    def exchange():
        client.answer(server.answer(client.answer(server.answer(client.answer()))))

    exchange()
    for peer in (client, server):
        peer.tls.write(bytes(DATA_BYTES))
    exchange()
    assert client.data == server.data == bytes(DATA_BYTES)
    client.session = client.tls.session
    for peer in (client, server):
        with suppress(ssl.SSLWantReadError):
            peer.tls.unwrap()
        peer.sent_bytes += len(peer.outgoing.read())
    return client, server, messages


def assert_same_bytes(transfers, messages, sent_bytes, received_bytes):
    """Each message is exactly as long as modelled, or may differ by what it offers. Nothing else may differ."""
    leeway = {"ClientHello": OFFERS_BYTES, "CertificateRequest": 60, "EncryptedExtensions": 30, "CertificateVerify": 3}
    totals = {True: sent_bytes, False: received_bytes}
    assert {key for key in transfers if key[0] in MESSAGE_NAMES.values()} == messages.keys()
    for (name, is_sent), size_bytes in transfers.items():
        if (name, is_sent) in messages:
            real_bytes = len(messages[name, is_sent]) + (HEADER_BYTES if name.endswith("Hello") else OVERHEAD_BYTES)
            assert abs(real_bytes - size_bytes) <= leeway.get(name, 0), name
            size_bytes = real_bytes
        totals[is_sent] -= size_bytes
    assert totals == {True: 0, False: 0}


def ticket_bytes(message):
    return int.from_bytes(message[21:23])


def contexts(authority, group="X25519", *, asks_client=False):
    client = authority.context(is_server=False, group=group)
    client.options &= ~16  # Padding the ClientHello to 512 bytes works around old servers.
    return client, authority.context(is_server=True, group=group, asks_client=asks_client)


@pytest.mark.parametrize(("group", "theirs"), [("x25519", "X25519"), ("p256", "prime256v1"), ("p384", "secp384r1")])
def test_a_client_sends_and_receives_what_openssls_does(authority, group, theirs):
    client, server, messages = connect(*contexts(authority, theirs))
    assert client.tls.cipher()[0] == "TLS_AES_256_GCM_SHA384"
    sizes = {"identity_bytes": ticket_bytes(messages["NewSessionTicket", False])}
    _, transfers = modelled(authority.whole, group=group, suite="aes256-gcm", client_auth=False, **sizes)
    assert_same_bytes(transfers, messages, client.sent_bytes, server.sent_bytes)


def test_a_server_that_asks_for_a_certificate_receives_what_openssls_does(authority):
    client, server, messages = connect(*contexts(authority, asks_client=True))
    sizes = {"identity_bytes": ticket_bytes(messages["NewSessionTicket", False])}
    _, transfers = modelled(authority.whole, role="server", suite="aes256-gcm", **sizes)
    # The device's own certificates are only assumed.
    transfers["Certificate", True] = len(messages["Certificate", False]) + OVERHEAD_BYTES
    mirrored = {(name, not is_sent): message for (name, is_sent), message in messages.items()}
    assert_same_bytes(transfers, mirrored, server.sent_bytes, client.sent_bytes)


def test_a_resumed_connection_is_openssls_and_has_no_signature(authority):
    both = contexts(authority)
    client, server, messages = connect(*both, session=connect(*both)[0].session)
    assert client.tls.session_reused
    sizes = {"identity_bytes": ticket_bytes(messages["NewSessionTicket", False])}
    stages, transfers = modelled(resumed=True, suite="aes256-gcm", **sizes)
    assert list(stages) == ["generate", "agree", "key-schedule", "records"]
    assert_same_bytes(transfers, messages, client.sent_bytes, server.sent_bytes)


def test_each_signature_that_openssl_checks_is_a_stage_with_its_own_hash_and_length(authority):
    client, _, messages = connect(*contexts(authority))
    stages, _ = modelled(authority.whole, suite="aes256-gcm", client_auth=False)
    leaf, second, first = (len(certificate.tbs_certificate_bytes) for certificate in authority.sent)
    assert len(client.tls._sslobj.get_verified_chain()) == 4
    assert messages["CertificateVerify", False][4:6] == b"\4\3"  # ecdsa_secp256r1_sha256
    found = {
        name: (stage.parameter_set.name, getattr(stage, "message_bytes", None) or getattr(stage, "digest_bytes", None))
        for name, stage in stages.items()
        if name.startswith(("hash", "verify"))
    }
    assert found == {
        "verify-certificate-1": ("ed25519", leaf),
        "hash-certificate-2": ("sha384", second),
        "verify-certificate-2": ("p384", 48),
        "hash-certificate-3": ("sha512", first),
        "verify-certificate-3": ("rsa-2048", None),
        "hash-server": ("sha256", 64 + len("TLS 1.3, server CertificateVerify") + 1 + 48),
        "verify-server": ("p256", 32),
    }


class Tapped:
    """A socket that counts what it sends."""

    def __init__(self, wrapped):
        self._wrapped, self.sent = wrapped, b""

    def send(self, data):
        self.sendall(data)
        return len(data)

    def sendall(self, data):
        self._wrapped.sendall(data)
        self.sent += bytes(data)

    def __getattr__(self, name):
        return getattr(self._wrapped, name)


def counting(monkeypatch, calls, owner, name, counted_as):
    real = getattr(owner, name)

    def counted(*arguments, **named):
        calls[threading.current_thread() is threading.main_thread()][counted_as(*arguments)] += 1
        return real(*arguments, **named)

    monkeypatch.setattr(owner, name, counted)


@pytest.fixture
def hybrid(authority, monkeypatch):
    """A connection of tlslite-ng with a certificate on each side. By role: its calls, and what it sent."""
    calls = {True: Counter(), False: Counter()}
    for name, operation in (("keygen", "generate"), ("encaps", "encapsulate"), ("decaps", "decapsulate")):
        counting(monkeypatch, calls, ML_KEM_768, name, lambda *_, operation=operation: ("ml-kem-768", operation))
    counting(monkeypatch, calls, keyexchange, "x25519", lambda _, u: ("x25519", "agree" if any(u[1:]) else "generate"))
    for operation in ("sign", "verify"):
        counting(monkeypatch, calls, ECDSAKey, operation, lambda *_, operation=operation: ("p256", operation))
    for module in (cryptomath, tlsconnection, recordlayer, handshakehelpers):
        counting(monkeypatch, calls, module, "HKDF_expand_label", lambda _, label, *rest: bytes(label))

    certificate = certified(HOST, authority.key, digest=hashes.SHA256())
    chain = tlslite.X509CertChain()
    chain.parsePemList(pem(certificate).decode())
    key = tlslite.parsePEMKey(private(authority.key).decode(), private=True, implementations=["python"])
    settings = tlslite.HandshakeSettings()
    settings.minVersion, settings.cipherNames = (3, 4), ["chacha20-poly1305"]
    settings.keyShares = ["x25519mlkem768"]
    settings.eccCurves, settings.dhGroups = ["x25519mlkem768", "secp256r1"], []
    settings.certificate_compression_send, settings.certificate_compression_receive = [], []
    settings.ticket_count = 0
    ends = [Tapped(end) for end in socket.socketpair()]
    client, server = map(tlslite.TLSConnection, ends)
    with ThreadPoolExecutor(1) as pool, ends[0]._wrapped, ends[1]._wrapped:
        serving = pool.submit(server.handshakeServer, certChain=chain, privateKey=key, reqCert=True, settings=settings)
        client.handshakeClientCert(chain, key, settings=settings, serverName=HOST)
        serving.result()
    return pem(certificate).decode(), {"client": (calls[True], ends[0].sent), "server": (calls[False], ends[1].sent)}


@pytest.mark.parametrize("role", ["client", "server"])
def test_the_hybrid_group_has_the_operations_and_bytes_of_tlslite(hybrid, role, monkeypatch):
    certificate, sides = hybrid
    (calls, sent), received = sides[role], sides["server" if role == "client" else "client"][1]
    settings = {"group": "x25519mlkem768", "suite": "chacha20-poly1305", "tickets": 0, "session_bytes": 0}
    stages, transfers = modelled(certificate, role=role, certificate_body_bytes=130, **settings)
    public_key = [stage for stage in stages.values() if hasattr(stage, "operation")]
    ours = {True: Counter((stage.parameter_set.name, stage.operation) for stage in public_key)}
    counting(monkeypatch, ours, handshakes, "expand_label", lambda suite, secret, label, *rest: label)
    assert stages["key-schedule"].drawn(SUITES["chacha20-poly1305"], Random(1)).expected
    # tlslite-ng verifies its own signature too, against faults.
    assert calls - Counter([("p256", "verify")]) == ours[True]

    hello = "ClientHello" if role == "server" else "ServerHello"
    leeway = {"ClientHello": OFFERS_BYTES, "ServerHello": 0}[hello]
    assert transfers[hello, False] == pytest.approx(HEADER_BYTES + int.from_bytes(received[3:5]), abs=leeway)
    for is_sent, wire in ((True, sent), (False, received)):
        counted = (size for (name, way), size in transfers.items() if way == is_sent and name != "close_notify")
        assert sum(counted) == pytest.approx(len(wire), abs=OFFERS_BYTES)
