"""The exported record layer: against other libraries after a full handshake, and against misuse."""

import re
from ctypes import byref
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from cyclescout.families.ciphers.symmetric.tls_reference import Writer
from cyclescout.families.ciphers.symmetric.tls_suites import SUITES
from cyclescout.families.ciphers.symmetric.tls_traffic import drawn_handshake
from tests.support.exports import Status, as_if_explored, exported, run
from tests.support.packages import require
from tests.support.tls.device import ALERT, APPLICATION_DATA, CLIENT, SERVER, UNTOUCHED, Device, Export, Memory, Span
from tests.support.tls.handshake import ENCRYPT_THEN_MAC, EXTENDED_MASTER_SECRET, Handshake
from tests.support.tls.peers import MbedTls, OpenSsl, mbedtls_library, openssl_context

ROWS = {
    "aes128-gcm": ("aes-four-tables-rolled", "ghash-table4"),
    "chacha20-poly1305": ("chacha20-unrolling2", "poly1305-limbs26"),
    "aes128-cbc-sha256": ("aes-bitsliced-rolled", "sha256-unrolling1"),
    "aes256-cbc-sha256": ("aes-four-tables-rolled", "sha256-unrolling1"),
    "aes128-cbc-sha1": ("aes-four-tables-rolled", "sha1-unrolling1"),
}
"""Every suite that can be deployable, and the other one that today's libraries still offer."""
PAIRINGS = [(name, exchange) for name in ROWS for exchange in SUITES[name].numbers]
ROLES = pytest.mark.parametrize("role", [CLIENT, SERVER], ids=["client", "server"])
EACH_SUITE = pytest.mark.parametrize("name", ROWS)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    require("gcc")
    folder = tmp_path_factory.mktemp("sessions")
    uses = ({}, {"role": "server", "resumed": True}, {"encrypt_then_mac": False, "received_percent": 100})
    uses += ({"extended_master_secret": False, "received_percent": 0}, {"role": "server", "key_exchange": "dhe"})
    common = {"space": "tls-records", "session_bytes": 301, "record_bytes": 100}
    stages = (
        {"name": name, "conventional": {"suite": name, "cipher": row[0], "authenticator": row[1]}, **common, **use}
        for (name, row), use in zip(ROWS.items(), uses, strict=True)
    )
    exported(as_if_explored("cortex-m4", *stages), folder)
    return Export(folder)


@pytest.fixture(scope="module")
def mbedtls(tmp_path_factory):
    return mbedtls_library(tmp_path_factory.mktemp("mbedtls"))


def talk(export, name, role, new_peer, exchange):
    """With the extensions and, as a device may lack them, without. Nothing is switched off in the peer."""
    for wanted in ({EXTENDED_MASTER_SECRET, ENCRYPT_THEN_MAC}, set()):
        if SUITES[name].kind != "cbc":
            wanted -= {ENCRYPT_THEN_MAC}
        device, peer, random = Device(export, name, role), new_peer(role == CLIENT), Random(name)
        suite_number = device.macro(f"{exchange.upper()}_SUITE")
        assert Handshake(device, peer, exchange, suite_number, wanted).agreed == wanted
        for size, shift in zip((1, 15, 16, 43, 333, 16384), (0, 1, None, 2, 3, None), strict=True):
            sent, received = random.randbytes(size), random.randbytes(size)
            assert peer.open(device.seal(sent, shift=shift)[1]) == sent
            assert device.open(peer.seal(received), shift) == (Status.OK, APPLICATION_DATA, received)


@ROLES
@pytest.mark.parametrize(("name", "exchange"), PAIRINGS)
def test_it_talks_with_openssl(export, name, exchange, role, tmp_path):
    if exchange == "dhe" and all(offer["kea"] != "kx-dhe" for offer in openssl_context(False).get_ciphers()):
        pytest.skip("this build of OpenSSL has no DHE suite")
    talk(export, name, role, lambda is_server: OpenSsl(is_server, tmp_path), exchange)


@pytest.mark.parametrize("name", [name for name in ROWS if "ecdhe" in SUITES[name].numbers])
def test_a_suite_for_ecdsa_is_the_one_that_openssl_has_for_rsa_under_the_other_signature(export, name):
    names = {offer["id"] & 0xFFFF: offer["name"] for offer in openssl_context(False).get_ciphers()}
    with_rsa, with_ecdsa = (Device(export, name, CLIENT).macro(f"{kind}_SUITE") for kind in ("ECDHE", "ECDHE_ECDSA"))
    assert names[with_ecdsa] == names[with_rsa].replace("ECDHE-RSA", "ECDHE-ECDSA")


@ROLES
@pytest.mark.parametrize(("name", "exchange"), PAIRINGS)
def test_it_talks_with_mbed_tls(export, mbedtls, name, exchange, role):
    talk(export, name, role, lambda is_server: MbedTls(is_server, mbedtls), exchange)


def test_its_own_cases_pass_and_its_header_stands_alone(export):
    assert run("make", "test", "CFLAGS=-O0", folder=export.folder).count(": ok") == len(ROWS)
    assert [path.name for path in (export.folder / "include").iterdir()] == ["cyclescout.h"]
    assert re.findall(r'#include "', (export.folder / "include" / "cyclescout.h").read_text()) == []
    assert not hasattr(export.library, "cs_tls_session")


def greeted(export, name, role=CLIENT, encrypt_then_mac=True):
    """A device before its master secret, and what its handshake gave."""
    terms = drawn_handshake(
        Random(name), 48, is_server=role == SERVER, is_extended=True, encrypt_then_mac=encrypt_then_mac
    )
    device = Device(export, name, role)
    device.greet(terms.client_random, terms.server_random, is_extended=True, encrypt_then_mac=encrypt_then_mac)
    return device, terms


def started(export, name, role=CLIENT, encrypt_then_mac=True):
    device, terms = greeted(export, name, role, encrypt_then_mac)
    assert device.derive_master(terms.secret, terms.session_hash) == device.start() == Status.OK
    return device, Writer(SUITES[name], terms, is_server=role == CLIENT)


@pytest.mark.parametrize("size", [1, 64, 65, 255, 256, 1024])
def test_a_premaster_secret_of_any_length_gives_the_master_secret_that_openssl_derives(export, size):
    (device, terms), premaster = greeted(export, "aes128-gcm"), Random(size).randbytes(size)
    assert device.derive_master(premaster, terms.session_hash) == Status.OK
    options = ("digest:SHA256", f"hexsecret:{premaster.hex()}", "seed:extended master secret")
    arguments = (part for option in (*options, f"hexseed:{terms.session_hash.hex()}") for part in ("-kdfopt", option))
    derived = run(require("openssl"), "kdf", "-keylen", 48, *arguments, "TLS1-PRF")
    assert bytes(device.secrets.master_secret) == bytes.fromhex(derived.replace(":", ""))
    assert replace(terms, secret=premaster).master_secret == bytes(device.secrets.master_secret)


@EACH_SUITE
@pytest.mark.parametrize("encrypt_then_mac", [True, False])
def test_a_change_to_any_byte_of_a_record_is_fatal_and_releases_nothing(export, name, encrypt_then_mac):
    data = b"plaintext " * 4
    (record,) = started(export, name, CLIENT, encrypt_then_mac)[1].records(data, 100)
    for place in (0, 1, 2, *range(5, len(record.wire))):
        device, damaged = started(export, name, CLIENT, encrypt_then_mac)[0], bytearray(record.wire)
        damaged[place] ^= 1
        status = Status.BAD_PEER_VALUE if place in (1, 2) else Status.BAD_TAG
        assert device.open(bytes(damaged), shift=(0, None)[place % 2]) == (status, 0, b"")
        assert b"plain" not in device.buffer
        assert device.open(record.wire)[0] == device.seal(data)[0] == Status.WRONG_STATE
        assert device.seal(b"\x02\x14", ALERT)[0] == Status.OK


@EACH_SUITE
@pytest.mark.parametrize("encrypt_then_mac", [True, False])
def test_no_short_record_passes(export, name, encrypt_then_mac):
    for size in range(100):
        device, _ = started(export, name, CLIENT, encrypt_then_mac)
        assert device.open(b"\x17\x03\x03\0" + bytes([size]) + Random(size).randbytes(size))[0] == Status.BAD_TAG


@EACH_SUITE
def test_a_record_that_is_replayed_out_of_order_or_reflected_is_refused(export, name):
    device, peer = started(export, name)
    first, second = (record.wire for record in peer.records(bytes(32), 16))
    assert [device.open(first)[0], device.open(first)[0]] == [Status.OK, Status.BAD_TAG]
    assert started(export, name)[0].open(second)[0] == Status.BAD_TAG
    for role in (CLIENT, SERVER):
        device, _ = started(export, name, role)
        assert device.open(device.seal(bytes(16))[1])[0] == Status.BAD_TAG


@pytest.mark.parametrize("name", ["aes128-cbc-sha256", "aes128-cbc-sha1"])
@pytest.mark.parametrize("encrypt_then_mac", [True, False])
def test_every_right_padding_passes_and_a_wrong_one_does_not(export, name, encrypt_then_mac):
    (device, peer), random = started(export, name, CLIENT, encrypt_then_mac), Random(name)
    inner_bytes = 0 if encrypt_then_mac else SUITES[name].mac_bytes
    for number, (blocks, count) in enumerate(product((0, 1, 2, 3, 21), range(1, 257))):
        data, padding = random.randbytes(16 * blocks + -(inner_bytes + count) % 16), bytes([count - 1]) * count
        assert device.open(peer.with_cbc(number, data, padding).wire) == (Status.OK, APPLICATION_DATA, data)
    for padding in (b"\0" + b"\xff" * 255, b"\x02\x03\x02", b"\xff" * 16):
        record = peer.with_cbc(0, bytes(-(inner_bytes + len(padding)) % 16), padding)
        assert started(export, name, CLIENT, encrypt_then_mac)[0].open(record.wire)[0] == Status.BAD_TAG


def test_an_empty_record_is_opened_and_an_overlong_one_is_fatal(export):
    device, peer = started(export, "aes128-gcm")
    assert device.open(peer.with_aead(0, b"").wire) == (Status.OK, APPLICATION_DATA, b"")
    assert device.open(peer.with_aead(1, b"x" * 16385).wire) == (Status.BAD_PEER_VALUE, 0, b"")
    assert b"xxxx" not in device.buffer


@EACH_SUITE
@pytest.mark.parametrize("encrypt_then_mac", [True, False])
def test_a_refused_call_changes_nothing(export, name, encrypt_then_mac):
    (device, peer), (twin, _) = (started(export, name, CLIENT, encrypt_then_mac) for _ in range(2))
    assert device.seal(b"")[0] == device.seal(bytes(16385))[0] == Status.WRONG_LENGTH
    assert device.seal(b"x", kind=20)[0] == Status.BAD_ARGUMENT
    for data in map(bytes, range(1, 34)):
        size = device.macro("RECORD_OFFSET") + len(expected := twin.seal(data)[1])
        assert (device.seal(data, size=size - 1), set(device.buffer)) == ((Status.SHORT_OUTPUT, b""), set(UNTOUCHED))
        assert device.seal(data, size=size) == (Status.OK, expected)

    buffer, result = Memory(bytes(200)), byref(Span())
    unaligned, overlapping = (Memory(b"x").span, Memory(bytes(200), 1)), (Span(buffer.span.data + 36, 8), buffer)
    for data, room in (unaligned, overlapping, (Span(None, 8), buffer)):
        assert device.call("seal", device.session, 23, data, room.pointer, 200, result) == Status.BAD_ARGUMENT

    wire = peer.records(b"data", 100)[0].wire
    assert {device.open(cut)[0] for cut in (wire[:4], wire[:-1], wire + b"\0")} == {Status.WRONG_LENGTH}
    assert device.open(wire, size=device.macro("RECORD_OFFSET") + len(wire) - 1)[0] == Status.SHORT_OUTPUT
    assert device.open(wire) == (Status.OK, APPLICATION_DATA, b"data")


def test_a_session_starts_only_from_a_whole_handshake(export):
    device, terms = greeted(export, "aes128-gcm")
    assert device.seal(b"x")[0] == device.open(bytes(40))[0] == device.start() == Status.WRONG_STATE
    assert (
        device.derive_master(b"", terms.session_hash) == device.derive_master(terms.secret, b"") == Status.WRONG_LENGTH
    )
    assert device.derive_master(terms.secret, terms.session_hash) == Status.OK
    assert device.start(len(device.session) - 1) == Status.SHORT_WORKSPACE
    for device.secrets.role in (0, 3):
        assert device.start() == Status.BAD_ARGUMENT


def test_a_side_takes_only_its_peers_finished(export):
    (client, _), (server, _) = (started(export, "aes128-gcm", role) for role in (CLIENT, SERVER))
    right = client.finished(bytes(32))
    assert server.check_finished(bytes(32), right) == Status.OK
    assert server.check_finished(bytes(32), right[:11]) == Status.WRONG_LENGTH
    assert server.check_finished(bytes(32), right[:11] + bytes([right[11] ^ 1])) == Status.BAD_TAG
    assert client.check_finished(bytes(32), right) == Status.BAD_TAG


def test_no_sequence_number_serves_twice(export):
    device, terms = greeted(export, "aes128-gcm")
    assert device.derive_master(terms.secret, terms.session_hash) == device.start() == Status.OK
    original, device.session = device.session, type(device.session).from_buffer_copy(device.session)
    assert device.seal(b"x")[0] == Status.WRONG_STATE, "a copy"
    assert device.start() == Status.WRONG_STATE, "the same handshake again"
    device.session = original
    device.greet(terms.client_random, terms.server_random, is_extended=True, encrypt_then_mac=True)
    assert device.start() == Status.WRONG_STATE, "a session in use"

    # The sending direction follows the session's head of 24 bytes, and starts with its sequence number.
    device.session[3] = 2**64 - 2
    assert device.seal(b"x")[1][5:13] == (2**64 - 2).to_bytes(8)
    assert device.seal(b"x")[0] == device.seal(b"x")[0] == Status.EXHAUSTED


@EACH_SUITE
def test_ending_wipes_the_session_and_forgetting_the_handshake(export, name):
    device, _ = started(export, name)
    device.call("end", device.session)
    device.call("forget", byref(device.secrets))
    assert not any(bytes(device.session) + bytes(device.secrets))
    assert device.seal(b"x")[0] == Status.WRONG_STATE
