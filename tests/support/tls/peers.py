"""OpenSSL and Mbed TLS as they come, over memory. Only the check of the throwaway certificate is left out."""

import ctypes
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path

from cryptography.hazmat.primitives.serialization import Encoding

from cyclescout.families.bignum.keys import ffdhe_group
from tests.support import keys
from tests.support.exports import run
from tests.support.packages import require_header

_MOST_BYTES = 1 << 17


@cache
def identity():
    key = keys.rsa_key(bits=2048)
    return key, keys.certificate("server", key)


def openssl_context(is_server):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
    # OpenSSL's own list, in place of Python's shorter one.
    context.set_ciphers("DEFAULT")
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class OpenSsl:
    def __init__(self, is_server, folder):
        context, (key, certificate) = openssl_context(is_server), identity()
        if is_server:
            group = b"\x30\x82\x01\x08\x02\x82\x01\x01" + ffdhe_group(2048).p.to_bytes(257) + b"\x02\x01\x02"
            (path := folder / "server.pem").write_bytes(
                keys.private(key) + keys.pem(certificate) + keys.armoured("DH PARAMETERS", group)
            )
            context.load_cert_chain(path)
            context.load_dh_params(path)
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._connection = context.wrap_bio(self._incoming, self._outgoing, server_side=is_server)

    def exchange(self, wire):
        """Its next flight of the handshake."""
        self._incoming.write(wire)
        with suppress(ssl.SSLWantReadError):
            self._connection.do_handshake()
        return self._outgoing.read()

    def seal(self, data):
        self._connection.write(data)
        return self._outgoing.read()

    def open(self, record):
        self._incoming.write(record)
        return self._connection.read(_MOST_BYTES)


def mbedtls_library(folder):
    require_header("libmbedtls-dev", "mbedtls/ssl.h")
    source, libraries = Path(__file__).with_name("mbedtls_peer.c"), ("-lmbedtls", "-lmbedx509", "-lmbedcrypto")
    run("gcc", "-Wall", "-shared", "-fPIC", source, *libraries, "-o", folder / "peer.so")
    return ctypes.CDLL(folder / "peer.so")


class MbedTls:
    """One at a time."""

    def __init__(self, is_server, library):
        self._library, (key, certificate) = library, identity()
        given = keys.private(key, Encoding.DER), certificate.public_bytes(Encoding.DER)
        assert library.peer_start(is_server, given[0], len(given[0]), given[1], len(given[1])) == 0

    def _call(self, name, content):
        output = ctypes.create_string_buffer(_MOST_BYTES)
        length = getattr(self._library, name)(content, len(content), output, _MOST_BYTES)
        assert length >= 0, f"Mbed TLS gave {length:#x}"
        return output.raw[:length]

    def exchange(self, wire):
        return self._call("peer_exchange", wire)

    def seal(self, data):
        return self._call("peer_seal", data)

    def open(self, record):
        return self._call("peer_open", record)
