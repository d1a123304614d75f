"""Certificates and OpenSSL peers for TLS 1.3, which talk through memory."""

import ssl
from contextlib import suppress
from datetime import datetime

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from tests.support.keys import name, pem, private, rsa_key

HOST = "server.of-device.example"


def certified(subject, key, issuer=None, issuer_key=None, digest=None, **signing):
    dates = datetime(2020, 1, 1), datetime(2099, 1, 1)
    builder = x509.CertificateBuilder(name(issuer or subject), name(subject), key.public_key(), 5, *dates)
    builder = builder.add_extension(x509.BasicConstraints(subject != HOST, None), critical=True)
    return builder.sign(issuer_key or key, digest, **signing)


class Authority:
    """A chain of three algorithms: RSA signs a P-384 key, which signs an Ed25519 key, which signs a P-256 leaf."""

    def __init__(self, folder):
        root_key, first_key = rsa_key("root", 2048), ec.derive_private_key(11, ec.SECP384R1())
        second_key = ed25519.Ed25519PrivateKey.from_private_bytes(bytes(32))
        self.key = ec.derive_private_key(7, ec.SECP256R1())
        self.root = certified("root", root_key, digest=hashes.SHA256())
        self.sent = [
            certified(HOST, self.key, "second", second_key),
            certified("second", second_key, "first", first_key, hashes.SHA384()),
            certified("first", first_key, "root", root_key, hashes.SHA512()),
        ]
        self.whole = pem(*self.sent, self.root).decode()
        self.file = folder / "server.pem"
        self.file.write_bytes(pem(*self.sent) + private(self.key))

    def context(self, *, is_server, group="X25519", asks_client=False):
        """Each side proves itself with the same chain."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
        context.minimum_version, context.check_hostname = ssl.TLSVersion.TLSv1_3, False
        context.load_cert_chain(self.file)
        context.load_verify_locations(cadata=pem(self.root).decode())
        context.verify_mode = ssl.CERT_REQUIRED if asks_client or not is_server else ssl.CERT_NONE
        context.set_ecdh_curve(group)
        if is_server:
            context.num_tickets = 1
        return context


class Peer:
    def __init__(self, context, **options):
        self.incoming, self.outgoing, self.sent_bytes = ssl.MemoryBIO(), ssl.MemoryBIO(), 0
        is_server = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self.tls = context.wrap_bio(self.incoming, self.outgoing, is_server, None if is_server else HOST, **options)
        self.data = b""

    def answer(self, received=b""):
        """Takes what the other side sent, and returns all that this side has to send by then."""
        self.incoming.write(received)
        with suppress(ssl.SSLWantReadError, ssl.SSLZeroReturnError):
            self.tls.do_handshake()
            while data := self.tls.read(1 << 16):
                self.data += data
        self.sent_bytes += len(sent := self.outgoing.read())
        return sent


def records_in(wire):
    while wire:
        end = 5 + int.from_bytes(wire[3:5])
        yield wire[:end]
        wire = wire[end:]
