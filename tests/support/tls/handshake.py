"""The messages of a full handshake, which firmware would bring. The export derives every key and makes every record."""

import hashlib
from itertools import count
from random import Random

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import x25519
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.serialization import Encoding

from cyclescout.families.bignum.keys import ffdhe_group
from tests.support.exports import Status
from tests.support.keys import big_endian
from tests.support.tls.device import CLIENT, HANDSHAKE
from tests.support.tls.peers import identity

ENCRYPT_THEN_MAC, EXTENDED_MASTER_SECRET = 22, 23
_GROUPS, _POINT_FORMATS, _SIGNATURES, _RENEGOTIATION = 10, 11, 13, 0xFF01
_CLIENT_HELLO, _SERVER_HELLO, _CERTIFICATE, _SERVER_KEY, _DONE, _CLIENT_KEY, _FINISHED = 1, 2, 11, 12, 14, 16, 20
_VERSION, _RSA_WITH_SHA256, _X25519 = b"\x03\x03", b"\x04\x01", b"\x00\x1d"
_CHANGE_CIPHER_SPEC = b"\x14\x03\x03\x00\x01\x01"


def vector(width, content):
    return len(content).to_bytes(width) + content


def fields(content, *widths):
    """Vectors whose lengths have these widths, and then the rest."""
    for width in widths:
        end = width + int.from_bytes(content[:width])
        yield content[width:end]
        content = content[end:]
    yield content


def records_in(wire):
    while wire:
        end = 5 + int.from_bytes(wire[3:5])
        yield wire[:end]
        wire = wire[end:]


def _tagged(content, tag_width, length_width):
    found = {}
    while content:
        tag = int.from_bytes(content[:tag_width])
        found[tag], content = fields(content[tag_width:], length_width)
    return found


def _extensions(contents):
    return vector(2, b"".join(number.to_bytes(2) + vector(2, content) for number, content in contents.items()))


class Handshake:
    """`wanted` are the extensions that the device supports, and `agreed` those of them that the peer took up."""

    def __init__(self, device, peer, key_exchange, suite_number, wanted):
        self._device, self._peer, self._exchange, self._wanted = device, peer, key_exchange, wanted
        self._suite, self._random, self._messages = suite_number.to_bytes(2), Random(suite_number), b""
        if device.secrets.role == CLIENT:
            self._as_client()
        else:
            self._as_server()

    def _as_client(self):
        own_random = self._random.randbytes(32)
        offers = {_RENEGOTIATION: b"\0", _SIGNATURES: vector(2, _RSA_WITH_SHA256)} | dict.fromkeys(self._wanted, b"")
        if self._exchange == "ecdhe":
            offers |= {_GROUPS: vector(2, _X25519), _POINT_FORMATS: b"\x01\0"}
        hello = _VERSION + own_random + b"\0" + vector(2, self._suite) + b"\x01\0" + _extensions(offers)
        flight = self._read(records_in(self._peer.exchange(self._plain({_CLIENT_HELLO: hello}))))
        _, chosen = fields(flight[_SERVER_HELLO][34:], 1)
        assert chosen[:2] == self._suite
        self._greet(own_random, flight[_SERVER_HELLO][2:34], chosen[5:])

        premaster, share = self._clients_share(flight)
        wire = self._plain({_CLIENT_KEY: share})
        self._start(premaster)
        self._check_finished(*records_in(self._peer.exchange(wire + self._finished())))

    def _clients_share(self, flight):
        if self._exchange == "rsa":
            leaf, _ = fields(flight[_CERTIFICATE][3:], 3)
            premaster = _VERSION + self._random.randbytes(46)
            return premaster, vector(
                2, x509.load_der_x509_certificate(leaf).public_key().encrypt(premaster, PKCS1v15())
            )
        if self._exchange == "ecdhe":
            own, (point, _) = x25519.X25519PrivateKey.generate(), fields(flight[_SERVER_KEY][3:], 1)
            premaster = own.exchange(x25519.X25519PublicKey.from_public_bytes(point))
            return premaster, vector(1, own.public_key().public_bytes_raw())
        prime, generator, value, _ = map(int.from_bytes, fields(flight[_SERVER_KEY], 2, 2, 2))
        # One secret in 256 has a leading zero to drop, and this takes such a one.
        exponents = count(self._random.getrandbits(256))
        secret = pow(value, exponent := next(exponents), prime)
        while len(big_endian(secret)) == len(big_endian(prime)):
            secret, exponent = secret * value % prime, next(exponents)
        return big_endian(secret), vector(2, big_endian(pow(generator, exponent, prime)))

    def _as_server(self):
        hello = self._read(records_in(self._peer.exchange(b"")))[_CLIENT_HELLO]
        _, suites, _, offers, _ = fields(hello[34:], 1, 2, 1, 2)
        assert self._suite in {suites[at : at + 2] for at in range(0, len(suites), 2)}
        own_random, (key, certificate) = self._random.randbytes(32), identity()
        self._greet(hello[2:34], own_random, offers)
        answers = _extensions({_RENEGOTIATION: b"\0"} | dict.fromkeys(self.agreed, b""))
        messages = {
            _SERVER_HELLO: _VERSION + own_random + b"\0" + self._suite + b"\0" + answers,
            _CERTIFICATE: vector(3, vector(3, certificate.public_bytes(Encoding.DER))),
        }
        parameters, premaster_from = self._servers_share(key)
        if parameters:
            signature = key.sign(hello[2:34] + own_random + parameters, PKCS1v15(), hashes.SHA256())
            messages[_SERVER_KEY] = parameters + _RSA_WITH_SHA256 + vector(2, signature)

        *plain, change, finished = records_in(self._peer.exchange(self._plain(messages | {_DONE: b""})))
        self._start(premaster_from(self._read(plain)[_CLIENT_KEY]))
        self._check_finished(change, finished)
        assert self._peer.exchange(self._finished()) == b""

    def _servers_share(self, key):
        if self._exchange == "rsa":
            return b"", lambda share: key.decrypt(share[2:], PKCS1v15())
        if self._exchange == "ecdhe":
            own = x25519.X25519PrivateKey.generate()
            parameters = b"\x03" + _X25519 + vector(1, own.public_key().public_bytes_raw())
            return parameters, lambda share: own.exchange(x25519.X25519PublicKey.from_public_bytes(share[1:]))
        prime, exponent = ffdhe_group(2048).p, self._random.getrandbits(256)
        parameters = b"".join(vector(2, big_endian(number)) for number in (prime, 2, pow(2, exponent, prime)))
        return parameters, lambda share: big_endian(pow(int.from_bytes(share[2:]), exponent, prime))

    def _greet(self, client_random, server_random, peers_extensions):
        self.agreed = set(self._wanted) & _tagged(peers_extensions, 2, 2).keys()
        is_extended, encrypt_then_mac = EXTENDED_MASTER_SECRET in self.agreed, ENCRYPT_THEN_MAC in self.agreed
        self._device.greet(client_random, server_random, is_extended=is_extended, encrypt_then_mac=encrypt_then_mac)

    def _start(self, premaster):
        session_hash = self._hash() if EXTENDED_MASTER_SECRET in self.agreed else b""
        assert self._device.derive_master(premaster, session_hash) == self._device.start() == Status.OK

    def _hash(self):
        return hashlib.sha256(self._messages).digest()

    def _noted(self, messages):
        content = b"".join(bytes([kind]) + vector(3, body) for kind, body in messages.items())
        self._messages += content
        return content

    def _plain(self, messages):
        return bytes([HANDSHAKE]) + _VERSION + vector(2, self._noted(messages))

    def _read(self, records):
        records = list(records)
        assert {record[0] for record in records} == {HANDSHAKE}, records
        messages = _tagged(b"".join(record[5:] for record in records), 1, 3)
        self._noted(messages)
        return messages

    def _finished(self):
        status, record = self._device.seal(self._noted({_FINISHED: self._device.finished(self._hash())}), HANDSHAKE)
        assert status == Status.OK
        return _CHANGE_CIPHER_SPEC + record

    def _check_finished(self, change, record):
        status, kind, message = self._device.open(record)
        assert (change, status, kind) == (_CHANGE_CIPHER_SPEC, Status.OK, HANDSHAKE)
        assert self._device.check_finished(self._hash(), message[4:]) == Status.OK
        self._messages += message
