"""Authenticated encryption: the table of `common/aead.h`, from a cipher's variant and an authenticator's."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant
from cyclescout.families.ciphers.symmetric.declaration import Message, Primitive, Program, Variant, aligned
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher, StreamVariant
from cyclescout.native.calls import Buffer, Call, Constant, Record, Symbol

NONCE_BYTES = 12
TAG_BYTES = 16
ASSOCIATED_BYTES = 13
"""As in a record of TLS 1.2."""
_STREAM_SCRATCH_BYTES = 32
"""For the authenticator's one-time key."""


@dataclass(frozen=True, eq=False)
class Authenticator(Variant):
    set_key: str
    absorb: str
    context_bytes: int


@dataclass(frozen=True, eq=False)
class AeadVariant(Variant):
    cipher: BlockVariant | StreamVariant
    authenticator: Authenticator


def paired(
    ciphers: Iterable[BlockVariant | StreamVariant], authenticators: Iterable[Authenticator]
) -> tuple[AeadVariant, ...]:
    return tuple(
        AeadVariant(
            {**cipher.parameters, **authenticator.parameters},
            cipher,
            authenticator,
            has_secret_lookups=cipher.has_secret_lookups or authenticator.has_secret_lookups,
            needs=cipher.needs | authenticator.needs,
        )
        for cipher, authenticator in product(ciphers, authenticators)
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Aead(Primitive[AeadVariant]):
    modes = ("aead",)
    default_mode = "aead"

    cipher: BlockCipher | StreamCipher
    routines: str
    """What the names of its `set_key`, `crypt` and `tag` start with."""
    most_bytes: int
    """That one nonce may encrypt."""
    oracle: Callable[[bytes], Any]
    """A class of the `cryptography` package."""

    def program(self, variant: AeadVariant, mode: str, decrypting: bool, key_bytes: int) -> Program:
        own, authenticator = variant.cipher, variant.authenticator
        if isinstance(own, BlockVariant):
            assert isinstance(self.cipher, BlockCipher)
            cipher, scratch_bytes = self.cipher.cipher_table(own, inverse=False), self.cipher.batch_bytes(own)
            cipher_bytes = own.context_bytes(key_bytes)
        else:
            cipher, scratch_bytes, cipher_bytes = own.table, _STREAM_SCRATCH_BYTES, own.context_bytes
        cipher_offset = aligned(scratch_bytes + authenticator.context_bytes)
        table = Record(
            "cs_aead",
            {
                **{step: Symbol(f"{self.routines}_{step}") for step in ("set_key", "crypt", "tag")},
                "cipher": cipher,
                "set_authenticator_key": Symbol(authenticator.set_key),
                "absorb": Symbol(authenticator.absorb),
                "authenticator_offset": scratch_bytes,
                "cipher_offset": cipher_offset,
            },
        )
        return Program(f"cs_aead_{'open' if decrypting else 'seal'}_message", table, cipher_offset + cipher_bytes)

    def key_setup(self, variant: AeadVariant, message: Message) -> Call:
        program, key = self.program(variant, message.mode, False, len(message.key)), message.key
        return Call(
            f"{self.routines}_set_key", (program.table, Buffer(program.workspace_bytes), Constant(key), len(key))
        )

    def iv_bytes_in(self, mode: str) -> int:
        return NONCE_BYTES

    def output_bytes(self, message: Message) -> int:
        return len(message.data) + (-TAG_BYTES if message.decrypting else TAG_BYTES)

    def random_message(self, random: Random, mode: str, key_bytes: int, message_bytes: int, streams: int) -> Message:
        message = super().random_message(random, mode, key_bytes, message_bytes, streams)
        return replace(message, associated=random.randbytes(ASSOCIATED_BYTES))

    def to_decrypt(self, message: Message) -> Message:
        return replace(message, data=self.expected(message), decrypting=True)

    def expected(self, message: Message) -> bytes:
        keyed = self.oracle(message.key)
        return bytes(
            (keyed.decrypt if message.decrypting else keyed.encrypt)(message.iv, message.data, message.associated)
        )
