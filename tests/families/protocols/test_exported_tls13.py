"""The exported key schedule and records, as the cryptography of a client that talks to OpenSSL."""

import ctypes
import os
from ctypes import byref, c_size_t, c_uint8, create_string_buffer

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from cyclescout.families.protocols.tls13.suites import SUITES
from cyclescout.families.protocols.tls13.traffic import ALERT, APPLICATION_DATA, HANDSHAKE, Direction
from tests.support.exports import Bytes, Status, as_if_explored, exported, run
from tests.support.packages import require
from tests.support.tls.device import Export, Span
from tests.support.tls.tls13 import Peer, records_in

CLIENT, RESUMPTION = 1, 1
SENDING, RECEIVING = 1, 2
BUFFER_BYTES = 16384 + 25
NUMBERS = {suite: number for number, suite in enumerate(SUITES)}


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    require("gcc")
    folder, stages = tmp_path_factory.mktemp("tls13"), []
    for suite, number in NUMBERS.items():
        stages.append({"name": f"keys{number}", "space": "tls13-keys", "suite": suite, "client_verify_bytes": 70})
        stages.append({"name": f"records{number}", "space": "tls13-records", "suite": suite, "session_bytes": 99})
    exported(as_if_explored("cortex-m4", *stages), folder)
    return Export(folder)


class Device:
    def __init__(self, export, suite):
        self.suite, self._library, self._number = SUITES[suite], export.library, NUMBERS[suite]
        self.handshake, self.session = create_string_buffer(1024), create_string_buffer(4096)
        self.buffer = create_string_buffer(BUFFER_BYTES)

    def call(self, stage, name, *arguments):
        kinds = {bytes: Bytes.of, int: c_size_t}
        words = [kinds[type(given)](given) if type(given) in kinds else given for given in arguments]
        return getattr(self._library, f"cyclescout_stage_{stage}{self._number}_{name}")(*words)

    def schedule(self, name, *arguments):
        return Status(self.call("keys", name, self.handshake, *arguments))

    def must(self, name, *arguments):
        assert self.schedule(name, *arguments) == Status.OK

    def derived(self, name, *arguments):
        output = create_string_buffer(self.suite.secret_bytes)
        self.must(name, *arguments, output, len(output))
        return output.raw

    def keys_from(self, name, *arguments):
        keys, size = create_string_buffer(2 * self.suite.keys_bytes), self.suite.keys_bytes
        self.must(name, *arguments, keys)
        return keys.raw[:size], keys.raw[size:]

    def set_keys(self, direction, keys):
        return Status(self.call("records", "set_keys", self.session, direction, keys))

    def try_seal(self, kind, data, padding_bytes=0, buffer_bytes=BUFFER_BYTES):
        given = c_uint8(kind), data, padding_bytes, self.buffer, buffer_bytes, byref(record := Span())
        return Status(self.call("records", "seal", self.session, *given)), record.content

    def seal(self, kind, data, padding_bytes=0):
        status, record = self.try_seal(kind, data, padding_bytes)
        assert status == Status.OK
        return record

    def try_open(self, record):
        given = record, self.buffer, BUFFER_BYTES, byref(kind := c_uint8()), byref(data := Span())
        return Status(self.call("records", "open", self.session, *given)), kind.value, data.content

    def open(self, record):
        status, kind, data = self.try_open(record)
        assert status == Status.OK
        return kind, data


def vector(length_bytes, content):
    return len(content).to_bytes(length_bytes) + content


def message(kind, body):
    return bytes([kind]) + vector(3, body)


def client_hello(suite, share, ticket):
    extensions = {43: b"\2\3\4", 10: b"\0\2\0\x1d", 13: b"\0\x08\4\3\5\3\x08\7\6\1", 45: b"\1\1"}
    extensions[51] = vector(2, b"\0\x1d" + vector(2, share))
    if ticket:
        extensions[41] = vector(2, vector(2, ticket) + bytes(4)) + vector(2, vector(1, bytes(suite.secret_bytes)))
    listed = b"".join(kind.to_bytes(2) + vector(2, body) for kind, body in extensions.items())
    return message(1, b"\3\3" + os.urandom(32) + b"\0\0\2" + suite.number.to_bytes(2) + b"\1\0" + vector(2, listed))


def shake_hands(device, server, server_key, ticket=b"", psk=b""):
    """Returns the traffic secrets, the next ticket with its key, and the types of the server's messages."""
    secret, size = X25519PrivateKey.generate(), device.suite.secret_bytes
    hello = client_hello(device.suite, secret.public_key().public_bytes_raw(), ticket)
    device.must("start", CLIENT, psk)
    if ticket:
        device.must("absorb", hello[: -3 - size])
        hello = hello[:-size] + device.derived("binder", RESUMPTION)
    device.must("absorb", hello[-3 - size :] if ticket else hello)
    server_hello, *records = records_in(server.answer(b"\x16\3\1" + vector(2, hello)))
    device.must("absorb", server_hello[5:])
    share = server_hello.partition(b"\0\x33\0\x24\0\x1d\0\x20")[2][:32]
    sending, receiving = device.keys_from("enter_handshake", secret.exchange(X25519PublicKey.from_public_bytes(share)))
    assert device.set_keys(SENDING, sending) == device.set_keys(RECEIVING, receiving) == Status.OK

    flight = [device.open(record)[1] for record in records if record[0] == APPLICATION_DATA]
    for received in flight:
        if received[0] == 15:
            signed = b" " * 64 + b"TLS 1.3, server CertificateVerify\0" + device.derived("transcript_hash")
            server_key.public_key().verify(received[8:], signed, ec.ECDSA(hashes.SHA256()))
        if received[0] == 20:
            device.must("check_finished", received[4:])
        for start in range(0, len(received), 100):
            device.must("absorb", received[start : start + 100])
    secrets = create_string_buffer(3 * size)
    sending, receiving = device.keys_from("enter_application", secrets)
    finished = message(20, device.derived("finished"))
    device.must("absorb", finished)
    (record,) = records_in(server.answer(device.seal(HANDSHAKE, finished)))
    assert device.set_keys(SENDING, sending) == device.set_keys(RECEIVING, receiving) == Status.OK

    body, psk = device.open(record)[1][12:], create_string_buffer(size)
    nonce, rest = body[1 : 1 + body[0]], body[1 + body[0] :]
    assert device.call("keys", "ticket_psk", psk, size, device.derived("resumption_secret"), nonce) == Status.OK
    return secrets.raw, (rest[2 : 2 + int.from_bytes(rest[:2])], psk.raw), [received[0] for received in flight]


@pytest.mark.parametrize("suite", SUITES)
def test_a_client_on_the_export_connects_to_openssl_updates_its_keys_and_resumes(export, authority, suite, tmp_path):
    context, device, size = authority.context(is_server=True), Device(export, suite), SUITES[suite].secret_bytes
    context.keylog_filename = tmp_path / "secrets.log"
    server = Peer(context)
    secrets, ticket, kinds = shake_hands(device, server, authority.key)
    assert (server.tls.cipher()[0], kinds) == (device.suite.registered_name, [8, 11, 15, 20])
    logged = {line.split()[0]: line.split()[-1] for line in (tmp_path / "secrets.log").read_text().splitlines()}
    labels = ("CLIENT_TRAFFIC_SECRET_0", "SERVER_TRAFFIC_SECRET_0", "EXPORTER_SECRET")
    assert secrets.hex() == "".join(logged[label] for label in labels)

    pieces = [os.urandom(length) for length in (1, 0, 15, 16, 63, 1000, 16384)]
    server.answer(b"".join(device.seal(APPLICATION_DATA, piece, -len(piece) % 32) for piece in pieces))
    server.tls.write(server.data)
    assert b"".join(device.open(record)[1] for record in records_in(server.answer())) == b"".join(pieces)

    update = device.seal(HANDSHAKE, message(24, b"\0"))
    secret, keys = create_string_buffer(secrets[:size], size), create_string_buffer(device.suite.keys_bytes)
    assert device.call("keys", "update", secret, size, keys, len(keys)) == device.set_keys(SENDING, keys.raw) == 0
    server.answer(update + device.seal(APPLICATION_DATA, b"after the update"))
    assert server.data.endswith(b"after the update")

    again = Peer(context)
    assert shake_hands(Device(export, suite), again, authority.key, *ticket)[2] == [8, 20]
    assert again.tls.session_reused


def test_the_exports_own_cases_pass_on_this_computer(export):
    assert run(require("make"), "-s", "-j2", "test", folder=export.folder).count(": ok\n") == 2 * len(SUITES)


def keyed_pair(export, *inners):
    """A device, and the peer's records to it."""
    device = Device(export, "aes128-gcm")
    peer = Direction(device.suite, bytes(range(28)), inners)
    assert device.set_keys(RECEIVING, peer.keys) == device.set_keys(SENDING, bytes(28)) == Status.OK
    return device, peer.records


@pytest.mark.parametrize(
    ("inner", "spoil", "status"),
    [
        (b"data\x17", lambda record: record[:-1] + bytes([record[-1] ^ 1]), Status.BAD_TAG),
        (b"data\x17", lambda record: record[:1] + b"\3\1" + record[3:], Status.BAD_TAG),
        (b"data\x17", lambda record: record[:3] + b"\0\x0f" + record[5:20], Status.BAD_TAG),
        (b"data\x17", lambda record: b"\x16" + record[1:], Status.BAD_PEER_VALUE),
        (b"", bytes, Status.BAD_PEER_VALUE),
        (bytes(9), bytes, Status.BAD_PEER_VALUE),
        (b"data\x14", bytes, Status.BAD_PEER_VALUE),
        (b"\x16\0", bytes, Status.BAD_PEER_VALUE),
        (bytes(16385) + b"\x17", bytes, Status.BAD_PEER_VALUE),
    ],
    ids=["tag", "version", "short", "outer type", "empty", "all zeros", "inner type", "empty message", "too long"],
)
def test_a_bad_record_leaves_nothing_and_ends_the_session_but_for_an_alert(export, inner, spoil, status):
    device, (bad, good) = keyed_pair(export, inner, b"more\x17")
    assert device.try_open(spoil(bad)) == (status, 0, b"")
    assert not any(device.buffer.raw)
    assert device.try_open(good)[0] == device.set_keys(RECEIVING, bytes(28)) == Status.WRONG_STATE
    assert (device.try_seal(APPLICATION_DATA, b"x")[0], device.try_seal(ALERT, b"\2\x14")[0]) == (Status.WRONG_STATE, 0)


def test_a_replayed_record_is_refused_and_a_mistaken_call_changes_nothing(export):
    device, (first, second) = keyed_pair(export, b"one\x17" + bytes(40), b"two\x16")
    assert (
        device.try_open(first[:-1])[0] == device.try_seal(APPLICATION_DATA, bytes(16384), 1)[0] == Status.WRONG_LENGTH
    )
    assert device.try_seal(APPLICATION_DATA, bytes(10), buffer_bytes=34)[0] == Status.SHORT_OUTPUT
    assert device.try_seal(20, b"\1")[0] == Status.BAD_ARGUMENT
    assert [device.open(first), device.open(second)] == [(APPLICATION_DATA, b"one"), (HANDSHAKE, b"two")]
    assert device.seal(APPLICATION_DATA, b"x") == Direction(device.suite, bytes(28), [b"x\x17"]).records[0]
    assert device.try_open(second)[0] == Status.BAD_TAG


def test_a_copy_of_a_session_seals_and_opens_nothing(export):
    device, (record,) = keyed_pair(export, b"one\x17")
    original, device.session = device.session, create_string_buffer(device.session.raw)
    assert device.try_seal(APPLICATION_DATA, b"x")[0] == device.try_open(record)[0] == Status.WRONG_STATE
    device.session = original
    assert device.open(record) == (APPLICATION_DATA, b"one")


def test_gcm_seals_no_data_past_the_limit_of_one_key(export):
    device, _ = keyed_pair(export)
    ctypes.c_uint64.from_buffer(device.session).value = int(2**24.5)
    assert [device.try_seal(kind, b"x")[0] for kind in (APPLICATION_DATA, HANDSHAKE)] == [Status.EXHAUSTED, Status.OK]


def test_no_application_keys_come_without_a_secret_or_the_servers_finished(export):
    device, room = Device(export, "aes128-gcm"), [create_string_buffer(96) for _ in range(2)]
    assert device.schedule("absorb", b"early") == Status.WRONG_STATE
    device.must("start", CLIENT, b"")
    assert device.schedule("enter_handshake", b"", room[0]) == Status.WRONG_LENGTH
    assert device.schedule("binder", RESUMPTION, room[0], 32) == Status.WRONG_STATE
    device.must("enter_handshake", bytes(32), room[0])
    assert device.schedule("enter_application", *room) == Status.WRONG_STATE
    assert device.schedule("check_finished", device.derived("finished")) == Status.BAD_TAG
    assert not any(device.handshake.raw)
