"""The length of each message of a TLS 1.3 connection (RFC 8446, section 4).

The hellos offer one suite and one group, and have the extensions that a connection needs, a server's name, and the
session id and ChangeCipherSpec that middleboxes expect.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cyclescout.explorer.workloads.protocols import Transfer
from cyclescout.families.protocols.workloads.schemes import Exchange

MESSAGE_HEAD_BYTES = 4
RECORD_HEADER_BYTES = 5
PROTECTED_RECORD_BYTES = RECORD_HEADER_BYTES + 1 + 16
"""Beside its data: the header, the type and the tag."""
_EXTENSION_HEAD_BYTES = 4
_HELLO_HEAD_BYTES = MESSAGE_HEAD_BYTES + 2 + 32 + 1 + 32
"""With the version, the random and the session id."""
_SERVER_NAME_BYTES = 24
_OFFERED_SCHEMES = 4
_SCHEMES_EXTENSION_BYTES = _EXTENSION_HEAD_BYTES + 2 + 2 * _OFFERED_SCHEMES
_CHANGE_CIPHER_SPEC_BYTES = RECORD_HEADER_BYTES + 1
_TICKET_HEAD_BYTES = MESSAGE_HEAD_BYTES + 4 + 4 + 1 + 8 + 2 + 2
"""With its lifetime, its age's mask, a nonce of 8 bytes, and the lengths of the ticket and of no extensions."""
_Count = Annotated[int, Field(ge=0)]


class Terms(BaseModel):
    """The settings that decide the messages."""

    role: Literal["client", "server"] = "client"
    client_auth: bool = False
    resumed: bool = False
    psk: bool = False
    key_share: bool = True
    suite: str = "best"
    certificate_hash: str = "auto"
    certificate_body_bytes: _Count = 350
    own_certificates: Annotated[int, Field(ge=1, le=32)] = 1
    tickets: Annotated[int, Field(ge=0, le=16)] = 0
    identity_bytes: _Count = 128
    session_bytes: _Count = 0
    received_percent: Annotated[int, Field(ge=0, le=100)] = 50
    record_bytes: Annotated[int, Field(ge=1)] = 1 << 14
    link_kbps: _Count = 0

    @property
    def has_psk(self) -> bool:
        return self.resumed or self.psk

    @property
    def secret_bytes(self) -> int:
        """With the suite left open, that of SHA-256."""
        return 48 if self.suite == "aes256-gcm" else 32


@dataclass(frozen=True)
class Proof:
    """How one side proves who it is."""

    certificate_bytes: tuple[int, ...]
    key_bytes: int
    signature_bytes: int

    @property
    def messages(self) -> dict[str, int]:
        entries = sum(3 + size + 2 for size in self.certificate_bytes)
        return {
            "Certificate": MESSAGE_HEAD_BYTES + 1 + 3 + entries,
            "CertificateVerify": MESSAGE_HEAD_BYTES + 2 + 2 + self.signature_bytes,
        }


@dataclass(frozen=True)
class Messages:
    terms: Terms
    exchange: Exchange | None
    server: Proof | None
    client: Proof | None

    @property
    def client_hello_bytes(self) -> int:
        """Up to its binders."""
        terms, extensions = self.terms, {"server_name": 5 + _SERVER_NAME_BYTES, "supported_versions": 3}
        if self.exchange:
            extensions |= {"supported_groups": 4, "key_share": 6 + self.exchange.client_share_bytes}
        if terms.has_psk or terms.tickets:
            extensions["psk_key_exchange_modes"] = 2
        if terms.has_psk:
            extensions["pre_shared_key"] = 2 + 2 + terms.identity_bytes + 4
        suites_and_compression = 2 + 2 + 2
        return _HELLO_HEAD_BYTES + suites_and_compression + _listed(extensions) + _SCHEMES_EXTENSION_BYTES

    @property
    def server_hello_bytes(self) -> int:
        extensions = {"supported_versions": 2}
        if self.exchange:
            extensions["key_share"] = 4 + self.exchange.server_share_bytes
        if self.terms.has_psk:
            extensions["pre_shared_key"] = 2
        suite_and_compression = 2 + 1
        return _HELLO_HEAD_BYTES + suite_and_compression + _listed(extensions)

    @property
    def server_flight(self) -> dict[str, int]:
        """Before its Finished."""
        flight = {"EncryptedExtensions": MESSAGE_HEAD_BYTES + 2}
        if self.client:
            flight["CertificateRequest"] = MESSAGE_HEAD_BYTES + 1 + 2 + _SCHEMES_EXTENSION_BYTES
        return flight | (self.server.messages if self.server else {})

    @property
    def client_flight(self) -> dict[str, int]:
        return self.client.messages if self.client else {}

    @property
    def tickets(self) -> tuple[int, ...]:
        return (_TICKET_HEAD_BYTES + self.terms.identity_bytes,) * self.terms.tickets

    def transfers(self) -> Iterator[Transfer]:
        terms, is_client = self.terms, self.terms.role == "client"
        binder_bytes = 3 + terms.secret_bytes if terms.has_psk else 0
        finished = {"Finished": MESSAGE_HEAD_BYTES + terms.secret_bytes}
        received_bytes = terms.session_bytes * terms.received_percent // 100

        def protected(size_bytes: int) -> int:
            return size_bytes + PROTECTED_RECORD_BYTES * -(-size_bytes // terms.record_bytes)

        yield Transfer("ClientHello", is_client, RECORD_HEADER_BYTES + self.client_hello_bytes + binder_bytes)
        yield Transfer("ServerHello", not is_client, RECORD_HEADER_BYTES + self.server_hello_bytes)
        for is_sent, flight in ((not is_client, self.server_flight), (is_client, self.client_flight)):
            yield Transfer("ChangeCipherSpec", is_sent, _CHANGE_CIPHER_SPEC_BYTES)
            yield from (Transfer(name, is_sent, protected(size)) for name, size in (flight | finished).items())
        if self.tickets:
            yield Transfer("NewSessionTicket", not is_client, sum(map(protected, self.tickets)))
        for is_sent, size in ((True, terms.session_bytes - received_bytes), (False, received_bytes)):
            if size:
                yield Transfer("Application data", is_sent, protected(size))
        yield from (Transfer("close_notify", is_sent, protected(2)) for is_sent in (True, False))


def _listed(extensions: dict[str, int]) -> int:
    return 2 + sum(_EXTENSION_HEAD_BYTES + size for size in extensions.values())
