"""Hashes and HMAC: the table of `common/hash.h`."""

import hashlib
import hmac
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from cyclescout.families.ciphers.symmetric.declaration import Message, Primitive, Program, Variant, Vector
from cyclescout.native.calls import Buffer, Call, Constant, Record, Symbol


@dataclass(frozen=True, eq=False)
class HashVariant(Variant):
    compress: str
    lanes: int = 1
    """How many messages it hashes at once."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Hash(Primitive[HashVariant]):
    work = "hash"
    modes: ClassVar[tuple[str, ...]] = ("digest", "hmac")
    default_mode = "digest"

    initial_state: str
    """The name of the constant."""
    words: Literal["le32", "be32", "be64"]
    """The byte order and width of the state's words."""
    digest_bytes: int
    block_bytes: int
    length_bytes: int = 8
    hashlib_name: str = ""
    """Its oracle, if `hashlib` has it."""
    reference: Callable[[bytes], bytes] | None = None
    """Its oracle otherwise."""
    key_bits: Sequence[int] = range(8, 2049, 8)
    """Of HMAC."""
    default_key_bits: int = 256

    @property
    def state_bytes(self) -> int:
        return self.digest_bytes

    @property
    def entry(self) -> str:
        """For a plain digest."""
        return "cs_hash_message"

    def table(self, variant: HashVariant) -> Record:
        return Record(
            "cs_hash",
            {
                "compress": Symbol(variant.compress),
                "write": Symbol(f"cs_write_{self.words}"),
                "initial_state": Symbol(self.initial_state),
                "digest_bytes": self.state_bytes,
                "block_bytes": self.block_bytes,
                "length_bytes": self.length_bytes,
                "is_big_endian": int(self.words != "le32"),
                "lanes": variant.lanes,
            },
        )

    def scratch_bytes(self, variant: HashVariant) -> int:
        return variant.lanes * (self.state_bytes + self.block_bytes)

    def program(self, variant: HashVariant, mode: str, decrypting: bool, key_bytes: int) -> Program:
        if mode == "hmac":
            return Program("cs_hmac_message", self.table(variant), 2 * self.digest_bytes + self.scratch_bytes(variant))
        return Program(self.entry, self.table(variant), self.scratch_bytes(variant))

    def key_setup(self, variant: HashVariant, message: Message) -> Call | None:
        if message.mode != "hmac":
            return None
        pads, scratch = Buffer(2 * self.digest_bytes), Buffer(self.scratch_bytes(variant))
        return Call("cs_hmac_set_key", (self.table(variant), pads, Constant(message.key), len(message.key), scratch))

    def key_bits_in(self, mode: str) -> Sequence[int]:
        return self.key_bits if mode == "hmac" else (0,)

    def output_bytes(self, message: Message) -> int:
        return message.streams * self.digest_bytes

    def refusal(self, mode: str, message_bytes: int, streams: int) -> str | None:
        return None

    def objection(self, variant: HashVariant, mode: str, decrypting: bool, streams: int) -> str | None:
        if streams % variant.lanes:
            return f"it hashes {variant.lanes} messages at once, so the streams must be a multiple of {variant.lanes}"
        return None

    def expected(self, message: Message) -> bytes:
        if self.reference:
            return b"".join(self._by_reference(self.reference, stream) for stream in message.split())
        if message.mode == "hmac":
            return b"".join(hmac.digest(message.key, stream.data, self.hashlib_name) for stream in message.split())
        hashes = (hashlib.new(self.hashlib_name, stream.data, usedforsecurity=False) for stream in message.split())
        return b"".join(state.digest() for state in hashes)

    def _by_reference(self, digest: Callable[[bytes], bytes], message: Message) -> bytes:
        if message.mode != "hmac":
            return digest(message.data)
        key = (digest(message.key) if len(message.key) > self.block_bytes else message.key).ljust(
            self.block_bytes, b"\0"
        )
        inner, outer = (bytes(byte ^ mask for byte in key) for mask in (0x36, 0x5C))
        return digest(outer + digest(inner + message.data))


@dataclass(frozen=True, eq=False, kw_only=True)
class TruncatedHash(Hash):
    """Its digest is the start of another hash's. An entry of its own cuts it."""

    modes = ("digest",)

    whole_digest_bytes: int
    key_bits: Sequence[int] = (0,)
    default_key_bits: int = 0

    @property
    def state_bytes(self) -> int:
        return self.whole_digest_bytes

    @property
    def entry(self) -> str:
        return f"cs_{self.name}_message"


def jefe(source: str, tag: str) -> Vector:
    """The second test case of each RFC on HMAC."""
    return Vector(f"{source}, test case 2", b"what do ya want for nothing?".hex(), tag, key=b"Jefe".hex(), mode="hmac")
