"""TLS 1.2's suites, and the table of `tls/tls.h`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from random import Random
from typing import Self

from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.library import Part
from cyclescout.native.library.symmetric.aeads import TAG_BYTES, Aead
from cyclescout.native.library.symmetric.aes import AES
from cyclescout.native.library.symmetric.block_ciphers import BlockCipher, BlockVariant
from cyclescout.native.library.symmetric.declaration import AnyPrimitive, Message, Variant
from cyclescout.native.library.symmetric.des import TRIPLE_DES
from cyclescout.native.library.symmetric.gcm import AES_GCM
from cyclescout.native.library.symmetric.hashes import Hash, HashVariant
from cyclescout.native.library.symmetric.md5 import MD5
from cyclescout.native.library.symmetric.poly1305 import CHACHA20_POLY1305
from cyclescout.native.library.symmetric.rc4 import RC4
from cyclescout.native.library.symmetric.sha1 import SHA1
from cyclescout.native.library.symmetric.sha256 import SHA256

ENTRY = "cs_tls_session"
HEADROOM_BYTES = 32
SECRET_BYTES = 48
_RANDOMS_BYTES = 64
_STATE_BYTES = 176
"""Of `cs_tls_state`, before its context."""


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    title: str
    cipher: AnyPrimitive
    key_bytes: int
    mac: Hash | None = None
    fixed_iv_bytes: int = 0
    explicit_iv_bytes: int = 0

    @property
    def kind(self) -> str:
        return "aead" if isinstance(self.cipher, Aead) else "cbc" if isinstance(self.cipher, BlockCipher) else "stream"

    @property
    def mac_bytes(self) -> int:
        """Of the MAC, and of its key."""
        return self.mac.digest_bytes if self.mac else 0

    def record_bytes(self, data_bytes: int) -> int:
        """In the output, with its headroom."""
        size = data_bytes + (self.mac_bytes or TAG_BYTES)
        padding = self.explicit_iv_bytes - size % self.explicit_iv_bytes if self.kind == "cbc" else 0
        return HEADROOM_BYTES + size + padding


SUITES = {
    suite.name: suite
    for suite in (
        Suite("aes128-gcm", "AES-128-GCM", AES_GCM, 16, fixed_iv_bytes=4, explicit_iv_bytes=8),
        Suite("chacha20-poly1305", "ChaCha20-Poly1305", CHACHA20_POLY1305, 32, fixed_iv_bytes=12),
        Suite("aes128-cbc-sha256", "AES-128-CBC with HMAC-SHA-256", AES, 16, SHA256, explicit_iv_bytes=16),
        Suite("aes256-cbc-sha256", "AES-256-CBC with HMAC-SHA-256", AES, 32, SHA256, explicit_iv_bytes=16),
        Suite("aes128-cbc-sha1", "AES-128-CBC with HMAC-SHA-1", AES, 16, SHA1, explicit_iv_bytes=16),
        Suite("3des-cbc-sha1", "3DES-CBC with HMAC-SHA-1", TRIPLE_DES, 24, SHA1, explicit_iv_bytes=8),
        Suite("rc4-sha1", "RC4 with HMAC-SHA-1", RC4, 16, SHA1),
        Suite("rc4-md5", "RC4 with HMAC-MD5", RC4, 16, MD5),
    )
}
_PRIMITIVES = (SHA256, *(each for suite in SUITES.values() for each in (suite.cipher, suite.mac) if each))
PART = Part(tuple(sorted({"tls", *(folder for each in _PRIMITIVES for folder in each.folders)})))


@dataclass(frozen=True, eq=False)
class Session:
    """The message's key is the secret, and its IV both randoms."""

    message: Message
    record_bytes: int
    is_resumed: bool

    @classmethod
    def drawn(cls, random: Random, data_bytes: int, record_bytes: int, is_resumed: bool) -> Self:
        secret, randoms = random.randbytes(SECRET_BYTES), random.randbytes(_RANDOMS_BYTES)
        return cls(Message("tls", random.randbytes(data_bytes), secret, randoms), record_bytes, is_resumed)

    def output_bytes(self, suite: Suite) -> int:
        full, rest = divmod(len(self.message.data), self.record_bytes)
        return full * suite.record_bytes(self.record_bytes) + (suite.record_bytes(rest) if rest else 0)


@dataclass(frozen=True, eq=False)
class RecordLayer:
    """A suite, with a variant of each primitive that it uses."""

    suite: Suite
    cipher: Variant
    mac: HashVariant | None
    prf: HashVariant

    @property
    def needs(self) -> frozenset[str]:
        return self.cipher.needs | self.prf.needs | (self.mac.needs if self.mac else frozenset())

    @cached_property
    def _keyed(self) -> tuple[Record, int]:
        """The cipher's table, and the bytes of its context."""
        primitive, variant, key_bytes = self.suite.cipher, self.cipher, self.suite.key_bytes
        if isinstance(primitive, BlockCipher) and isinstance(variant, BlockVariant):
            # One stream, so the mode is the plain one whatever the lanes.
            mode = Symbol(f"cs_cbc_encrypt_{8 * primitive.block_bytes}")
            cipher = primitive.cipher_table(variant, inverse=False)
            table = Record("cs_block_program", {"cipher": cipher, "mode": mode, "scratch_bytes": primitive.block_bytes})
            return table, variant.context_bytes(key_bytes)
        program = primitive.program(variant, primitive.default_mode, False, key_bytes)
        return program.table, program.workspace_bytes

    def table(self, session: Session) -> Record:
        suite = self.suite
        return Record(
            "cs_tls_suite",
            {
                "prf": SHA256.table(self.prf),
                "mac": suite.mac.table(self.mac) if suite.mac and self.mac else None,
                "cipher": self._keyed[0],
                "set_key": Symbol(f"cs_tls_{suite.kind}_key"),
                "protect": Symbol(f"cs_tls_{suite.kind}"),
                "mac_key_bytes": suite.mac_bytes,
                "key_bytes": suite.key_bytes,
                "fixed_iv_bytes": suite.fixed_iv_bytes,
                "explicit_iv_bytes": suite.explicit_iv_bytes,
                "record_bytes": session.record_bytes,
                "is_resumed": int(session.is_resumed),
            },
        )

    def key_setup(self, session: Session) -> Run:
        secrets = map(Constant, (session.message.key, session.message.iv))
        state = Buffer(_STATE_BYTES + self._keyed[1])
        return Run(Call("cs_tls_set_keys", (self.table(session), state, *secrets)), part=PART)

    def run(
        self, session: Session, output: Buffer | None = None, expected: bytes | None = None, label: str = ""
    ) -> Run:
        output, workspace = output or Buffer(session.output_bytes(self.suite)), Buffer(_STATE_BYTES + self._keyed[1])
        call = Call(ENTRY, (self.table(session), session.message.record, output, workspace))
        return Run(call, output=output, workspace=workspace, expected=expected, label=label, part=PART)


def record_layers() -> Iterator[RecordLayer]:
    """Those that can take one stream. A MAC with SHA-256 shares the PRF's code."""
    for suite, prf in product(SUITES.values(), SHA256.variants):
        primitive, mac = suite.cipher, suite.mac
        macs = [None] if mac is None else [prf] if mac is SHA256 else [each for each in mac.variants if each.lanes == 1]
        for cipher, chosen in product(primitive.variants, macs):
            if not primitive.objection(cipher, primitive.default_mode, False, 1):
                yield RecordLayer(suite, cipher, chosen, prf)
