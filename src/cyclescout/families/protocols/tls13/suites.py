"""TLS 1.3's suites, and the tables and builds of `c/tls13`."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from cyclescout.families.ciphers.symmetric.aeads import NONCE_BYTES, Aead, AeadVariant
from cyclescout.families.ciphers.symmetric.declaration import aligned
from cyclescout.families.ciphers.symmetric.gcm import AES_GCM
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant
from cyclescout.families.ciphers.symmetric.poly1305 import CHACHA20_POLY1305
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.families.ciphers.symmetric.sha384 import SHA384
from cyclescout.native.calls import Constant, Record
from cyclescout.native.library import Folder, build_of

_ROOT = Path(__file__).parents[1] / "c"
KEYS_BUILD = build_of(Folder(_ROOT, "tls13/keys", (*SHA256.build.folders, *SHA384.build.folders)))
RECORDS_BUILD = build_of(Folder(_ROOT, "tls13/records", (*AES_GCM.build.folders, *CHACHA20_POLY1305.build.folders)))

_SCHEDULE_HEAD_BYTES = 8
_DIRECTION_HEAD_BYTES = 24

SuiteSetting = Literal["best", "aes128-gcm", "aes256-gcm", "chacha20-poly1305"]


@dataclass(frozen=True, eq=False)
class Suite:
    name: str
    title: str
    registered_name: str
    number: int
    aead: Aead
    key_bytes: int
    hash: Hash
    most_records: int
    """Of data under one key: RFC 8446, 5.5."""

    @property
    def secret_bytes(self) -> int:
        return self.hash.digest_bytes

    @property
    def keys_bytes(self) -> int:
        """The key and the IV."""
        return self.key_bytes + NONCE_BYTES


_GCM_RECORDS = int(2**24.5)
SUITES = {
    suite.name: suite
    for suite in (
        Suite("aes128-gcm", "AES-128-GCM", "TLS_AES_128_GCM_SHA256", 0x1301, AES_GCM, 16, SHA256, _GCM_RECORDS),
        Suite("aes256-gcm", "AES-256-GCM", "TLS_AES_256_GCM_SHA384", 0x1302, AES_GCM, 32, SHA384, _GCM_RECORDS),
        Suite(
            "chacha20-poly1305",
            "ChaCha20-Poly1305",
            "TLS_CHACHA20_POLY1305_SHA256",
            0x1303,
            CHACHA20_POLY1305,
            32,
            SHA256,
            2**64 - 1,
        ),
    )
}


@dataclass(frozen=True, eq=False)
class Schedule:
    """A suite with a variant of its hash."""

    suite: Suite
    variant: HashVariant

    @cached_property
    def table(self) -> Record:
        suite = self.suite
        return Record(
            "cs_tls13_suite",
            {
                "hash": suite.hash.table(self.variant),
                "empty_hash": Constant(hashlib.new(suite.hash.name).digest()),
                "secret_bytes": suite.secret_bytes,
                "key_bytes": suite.key_bytes,
            },
        )

    @property
    def size_bytes(self) -> int:
        """Of `cs_tls13_schedule`."""
        function = self.suite.hash
        return _SCHEDULE_HEAD_BYTES + 3 * function.state_bytes + function.block_bytes + 2 * function.digest_bytes


@dataclass(frozen=True, eq=False)
class Cipher:
    """A suite with a variant of its AEAD."""

    suite: Suite
    variant: AeadVariant

    @cached_property
    def table(self) -> Record:
        aead = self.suite.aead.program(self.variant, "aead", False, self.suite.key_bytes).table
        sizes = {"key_bytes": self.suite.key_bytes, "direction_bytes": self.direction_bytes}
        return Record("cs_tls13_cipher", {"aead": aead, **sizes})

    @cached_property
    def direction_bytes(self) -> int:
        context_bytes = self.suite.aead.program(self.variant, "aead", False, self.suite.key_bytes).workspace_bytes
        return aligned(_DIRECTION_HEAD_BYTES + context_bytes)


SCHEDULES = [
    Schedule(suite, variant) for suite in SUITES.values() for variant in suite.hash.variants if variant.lanes == 1
]
CIPHERS = [Cipher(suite, variant) for suite in SUITES.values() for variant in suite.aead.variants]
