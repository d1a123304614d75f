"""One TLS 1.3 connection. It knows the workload's stages by their names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Chain
from cyclescout.explorer.workloads.keying import KeyedStage
from cyclescout.explorer.workloads.protocols import Account, Holding, Protocol, Scheme, Values
from cyclescout.families.protocols.workloads.filling import DIGEST_BYTES, filled, terms_from
from cyclescout.families.protocols.workloads.schemes import Exchange, Signature, exchange_of, joined, signature_of
from cyclescout.families.protocols.workloads.tls13_messages import Messages, Proof, Terms

_SCHEDULE, _RECORDS = "key-schedule", "records"
_EXCHANGE_STAGES = ("generate", "agree", "kem-generate", "kem-encapsulate", "kem-decapsulate")
_SIGNED_PREFIX_BYTES = 64 + 33 + 1
"""Before the transcript's hash, in what a CertificateVerify signs."""
_CERTIFICATE_FRAME_BYTES = 20
"""Around the signed part and the signature."""


class Tls13(Protocol):
    def completed(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> list[KeyedStage]:
        # A size is meant for RSA: the group has its own in its name.
        stages = [
            replace(keyed, stage=keyed.case.stage)
            if keyed.stage.name in _EXCHANGE_STAGES and keyed.size_option == "bits"
            else keyed
            for keyed in stages
        ]
        changed = dict(_Connection(stages, values, chain).changes())
        return [kept for keyed in stages if (kept := changed.get(keyed.stage.name, keyed))]

    def account(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> Account:
        connection = _Connection(stages, values, chain)
        transfers = tuple(connection.messages.transfers())
        return Account(dict(connection.schemes()), transfers, connection.terms.link_kbps, (), tuple(connection.notes()))

    def holdings(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> dict[str, Holding]:
        return dict(_Connection(stages, values, chain).holdings())


class _Connection:
    def __init__(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> None:
        self.terms = terms = terms_from(Terms, values)
        self._named, self._chain = {keyed.stage.name: keyed for keyed in stages}, chain
        self._own, self._peer = ("client", "server") if terms.role == "client" else ("server", "client")
        self._sign, self._verify = self._named.get(f"{self._own}-sign"), self._named.get(f"verify-{self._peer}")
        self._links = [keyed for name, keyed in self._named.items() if name.startswith("verify-certificate-")]
        if terms.resumed and terms.psk:
            raise InputError("A connection is resumed or has a pre-shared key, not both. Leave out resumed or psk.")
        if not terms.has_psk and not self._exchange:
            raise InputError("Without a key share a connection has no secret. Set resumed=yes or psk=yes too.")

    @cached_property
    def messages(self) -> Messages:
        proofs = {self._own: self._own_proof(), self._peer: self._peer_proof()}
        return Messages(self.terms, self._exchange, proofs["server"], proofs["client"])

    def changes(self) -> Iterator[tuple[str, KeyedStage | None]]:
        """By name: the stage with its lengths, or None if it is not needed."""
        content_bytes = _SIGNED_PREFIX_BYTES + self.terms.secret_bytes
        for side, keyed in ((self._own, self._sign), (self._peer, self._verify)):
            hash_name = signature_of(keyed.stage).hash if keyed else None
            yield from self._signed(keyed, f"hash-{side}", hash_name, content_bytes)
        for number, keyed in enumerate(self._links, 1):
            if keyed.link and keyed.link.scheme == "rsa-pss":
                keyed = filled(keyed, padding="pss")
            sizes = self._hash_of_link(keyed), self._signed_bytes(number)
            yield from self._signed(keyed, f"hash-certificate-{number}", *sizes)
        if schedule := self._named.get(_SCHEDULE):
            yield _SCHEDULE, filled(schedule, **self._schedule_fields())
        if records := self._named.get(_RECORDS):
            own, peer = (tuple(self._flight(side).values()) for side in (self._own, self._peer))
            tickets = {"sent_tickets" if self._own == "server" else "received_tickets": self.messages.tickets}
            yield _RECORDS, filled(records, sent_messages=own, received_messages=peer, **tickets)

    def holdings(self) -> Iterator[tuple[str, Holding]]:
        """Messages stand in the TLS stack's buffers. What must outlive its message is counted here."""
        exchange, peer = self._exchange or joined([]), self._peer_proof()
        peer_key_bytes = peer.key_bytes if peer else 0
        own_share_bytes = exchange.client_share_bytes if self._own == "client" else exchange.server_share_bytes
        # The server of a KEM has no secret of its own.
        halves = [half for half in self._halves if self._own == "client" or not half.is_post_quantum]
        private_bytes, states = joined(halves).private_bytes, (_SCHEDULE, _RECORDS)
        for name in _EXCHANGE_STAGES:
            makes_share = name.endswith("generate") or self._own == "server"
            made_bytes = (own_share_bytes if makes_share else 0) + exchange.shared_bytes
            yield name, Holding(private_bytes + made_bytes, (_SCHEDULE,))
        yield _SCHEDULE, Holding(max(private_bytes, exchange.shared_bytes, peer_key_bytes), (_RECORDS,))
        yield _RECORDS, Holding(peer_key_bytes, (_SCHEDULE,))
        for name in self._named:
            if name.startswith(("hash-", "verify-")):
                yield name, Holding(peer_key_bytes, states)
        if self._sign:
            yield self._sign.stage.name, Holding(signature_of(self._sign.stage).signature_bytes, states)

    def schemes(self) -> Iterator[tuple[str, Scheme]]:
        if group := self._exchange:
            sizes = {"client share": group.client_share_bytes, "server share": group.server_share_bytes}
            stages = tuple(name for name in self._named if name in _EXCHANGE_STAGES)
            yield "group", Scheme(group.title, group.security_bits, group.is_post_quantum, sizes, stages)
        signing = [keyed for keyed in (*self._links, self._verify, self._sign) if keyed]
        if len(signatures := {signature_of(keyed.stage) for keyed in signing}) == 1:
            stages = tuple(name for name in self._named if name not in (*_EXCHANGE_STAGES, _SCHEDULE, _RECORDS))
            yield "signature", signatures.pop().scheme(stages)

    def notes(self) -> Iterator[str]:
        messages, terms = self.messages, self.terms
        lengths = messages.client_hello_bytes, messages.server_hello_bytes, *messages.tickets
        longest = max(*lengths, *messages.server_flight.values(), *messages.client_flight.values())
        data_bytes = terms.session_bytes * max(terms.received_percent, 100 - terms.received_percent) // 100
        yield (
            f"The TLS stack adds its code, its parsed certificates, and buffers for a message of {longest:,} bytes "
            f"and a record of {min(terms.record_bytes, max(longest, data_bytes)):,}."
        )
        for keyed in self._links:
            if keyed.link and not signature_of(keyed.stage).is_pure and not self._hash_of_link(keyed):
                yield f"Hashing the certificate of {keyed.link.subject} with {keyed.link.hash} is not counted."
        if terms.has_psk and not self._exchange:
            yield "Without a key share there is no forward secrecy."

    @cached_property
    def _halves(self) -> list[Exchange]:
        present = {name: exchange_of(self._named[name].stage) for name in _EXCHANGE_STAGES if name in self._named}
        if present.get("generate") != present.get("agree"):
            raise InputError("The stages generate and agree must have one group. Set group without a stage's name.")
        return list(dict.fromkeys(present.values()))

    @property
    def _exchange(self) -> Exchange | None:
        return joined(self._halves) if self._halves else None

    def _flight(self, side: str) -> dict[str, int]:
        return self.messages.server_flight if side == "server" else self.messages.client_flight

    def _signed(
        self, signer: KeyedStage | None, hasher: str, hash_name: str | None, size_bytes: int
    ) -> Iterator[tuple[str, KeyedStage | None]]:
        """One signature on so many bytes. A pure scheme hashes them itself."""
        if signer and signature_of(signer.stage).is_pure:
            yield signer.stage.name, filled(signer, message_bytes=size_bytes)
            yield hasher, None
        elif signer and hash_name:
            yield signer.stage.name, filled(signer, digest_bytes=DIGEST_BYTES[hash_name])
            if hashing := self._named.get(hasher):
                yield hasher, filled(hashing, space=hash_name, message_bytes=size_bytes)
        else:
            yield hasher, None

    def _hash_of_link(self, keyed: KeyedStage) -> str | None:
        """None for one that has no space."""
        stated = (keyed.link and keyed.link.hash) or self.terms.certificate_hash
        # SHA-224 is SHA-256 cut short.
        name = {"auto": signature_of(keyed.stage).hash, "sha224": "sha256"}.get(stated, stated)
        return name if name in DIGEST_BYTES else None

    def _signed_bytes(self, number: int) -> int:
        """Of the certificate under the chain's signature of that number. The first is the leaf's."""
        keyed = self._links[number - 1]
        if keyed.link and keyed.link.signed_bytes:
            return keyed.link.signed_bytes
        holder = (self._links[number - 2] if number > 1 else self._verify) or keyed
        return self._assumed_body_bytes(signature_of(holder.stage))

    def _assumed_body_bytes(self, holder: Signature) -> int:
        return self.terms.certificate_body_bytes + holder.key_bytes + holder.key_info_bytes

    def _self_signed_bytes(self, signature: Signature) -> int:
        return self._assumed_body_bytes(signature) + signature.signature_bytes + _CERTIFICATE_FRAME_BYTES

    def _own_proof(self) -> Proof | None:
        if not self._sign:
            return None
        signature = signature_of(self._sign.stage)
        certificates = (self._self_signed_bytes(signature),) * self.terms.own_certificates
        return Proof(certificates, signature.key_bytes, signature.signature_bytes)

    def _peer_proof(self) -> Proof | None:
        """A root is not sent, unless it is the leaf. A leaf's key of an unknown kind counts as no bytes."""
        chain, leaf = self._chain, signature_of(self._verify.stage) if self._verify else None
        if chain and chain.certificate_bytes:
            certificates = [link.certificate_bytes or 0 for link in chain.links] or [chain.certificate_bytes]
        elif self._links:
            certificates = [
                self._signed_bytes(number) + signature_of(keyed.stage).signature_bytes + _CERTIFICATE_FRAME_BYTES
                for number, keyed in enumerate(self._links, 1)
            ]
        elif leaf:
            certificates = [self._self_signed_bytes(leaf)]
        else:
            return None
        return Proof(tuple(certificates), leaf.key_bytes if leaf else 0, leaf.signature_bytes if leaf else 0)

    def _schedule_fields(self) -> dict[str, str | int]:
        messages, terms = self.messages, self.terms
        fields: dict[str, str | int] = {
            "psk": "resumption" if terms.resumed else "external" if terms.psk else "none",
            "shared_bytes": self._exchange.shared_bytes if self._exchange else 0,
            "client_hello_bytes": messages.client_hello_bytes,
            "server_hello_bytes": messages.server_hello_bytes,
            "tickets": terms.tickets,
        }
        for side in ("server", "client"):
            verify_bytes = self._flight(side).get("CertificateVerify", 0)
            fields[f"{side}_verify_bytes"] = verify_bytes
            fields[f"{side}_flight_bytes"] = sum(self._flight(side).values()) - verify_bytes
        return fields
