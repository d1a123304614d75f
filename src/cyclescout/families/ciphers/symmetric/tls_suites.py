"""TLS 1.2's suites, and the table of `tls/tls.h`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from cyclescout.families.ciphers.builds import symmetric_folder
from cyclescout.families.ciphers.symmetric.aeads import Aead
from cyclescout.families.ciphers.symmetric.aes import AES
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive, Variant, aligned
from cyclescout.families.ciphers.symmetric.des import TRIPLE_DES
from cyclescout.families.ciphers.symmetric.gcm import AES_GCM
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant
from cyclescout.families.ciphers.symmetric.md5 import MD5
from cyclescout.families.ciphers.symmetric.poly1305 import CHACHA20_POLY1305
from cyclescout.families.ciphers.symmetric.rc4 import RC4
from cyclescout.families.ciphers.symmetric.sha1 import SHA1
from cyclescout.families.ciphers.symmetric.sha256 import SHA256
from cyclescout.native.calls import Record, Symbol
from cyclescout.native.library import build_of

HEADROOM_BYTES = 32
HEADER_BYTES = 5
COVERED_BYTES = 8 + HEADER_BYTES
"""The sequence number and the header, which a record's tag or MAC covers too."""
MASTER_BYTES = 48
PADS_BYTES = 64
_DIRECTION_BYTES = 32
"""Of `cs_tls_direction`, before its keys."""


@dataclass(frozen=True, eq=False)
class Suite:
    """In TLS 1.2 the PRF of each of these is that with SHA-256, whatever its MAC."""

    name: str
    title: str
    numbers: Mapping[str, int]
    """In TLS's registry, by its key exchanges: RSA key transport, or DHE or ECDHE signed with RSA."""
    cipher: AnyPrimitive
    key_bytes: int
    mac: Hash | None = None
    fixed_iv_bytes: int = 0
    explicit_iv_bytes: int = 0
    ecdsa_number: int | None = None
    """Its number for ECDHE signed with ECDSA. Each of these suites has that just if it has one for ECDHE."""

    @property
    def all_numbers(self) -> Mapping[str, int]:
        return {**self.numbers, "ecdhe_ecdsa": self.ecdsa_number} if self.ecdsa_number else self.numbers

    @property
    def kind(self) -> str:
        return "aead" if isinstance(self.cipher, Aead) else "cbc" if isinstance(self.cipher, BlockCipher) else "stream"

    @property
    def is_obsolete(self) -> bool:
        return bool(self.cipher.weakness or (self.mac and self.mac.weakness))

    @property
    def mac_bytes(self) -> int:
        """Of the MAC, and of its key."""
        return self.mac.digest_bytes if self.mac else 0


SUITES = {
    suite.name: suite
    for suite in (
        Suite(
            "aes128-gcm",
            "AES-128-GCM",
            {"rsa": 0x9C, "dhe": 0x9E, "ecdhe": 0xC02F},
            AES_GCM,
            16,
            fixed_iv_bytes=4,
            explicit_iv_bytes=8,
            ecdsa_number=0xC02B,
        ),
        Suite(
            "chacha20-poly1305",
            "ChaCha20-Poly1305",
            {"dhe": 0xCCAA, "ecdhe": 0xCCA8},
            CHACHA20_POLY1305,
            32,
            fixed_iv_bytes=12,
            ecdsa_number=0xCCA9,
        ),
        Suite(
            "aes128-cbc-sha256",
            "AES-128-CBC with HMAC-SHA-256",
            {"rsa": 0x3C, "dhe": 0x67, "ecdhe": 0xC027},
            AES,
            16,
            SHA256,
            explicit_iv_bytes=16,
            ecdsa_number=0xC023,
        ),
        Suite(
            "aes256-cbc-sha256",
            "AES-256-CBC with HMAC-SHA-256",
            {"rsa": 0x3D, "dhe": 0x6B},
            AES,
            32,
            SHA256,
            explicit_iv_bytes=16,
        ),
        Suite(
            "aes128-cbc-sha1",
            "AES-128-CBC with HMAC-SHA-1",
            {"rsa": 0x2F, "dhe": 0x33, "ecdhe": 0xC013},
            AES,
            16,
            SHA1,
            explicit_iv_bytes=16,
            ecdsa_number=0xC009,
        ),
        Suite(
            "3des-cbc-sha1",
            "3DES-CBC with HMAC-SHA-1",
            {"rsa": 0x0A, "dhe": 0x16, "ecdhe": 0xC012},
            TRIPLE_DES,
            24,
            SHA1,
            explicit_iv_bytes=8,
            ecdsa_number=0xC008,
        ),
        Suite("rc4-sha1", "RC4 with HMAC-SHA-1", {"rsa": 0x05, "ecdhe": 0xC011}, RC4, 16, SHA1, ecdsa_number=0xC007),
        Suite("rc4-md5", "RC4 with HMAC-MD5", {"rsa": 0x04}, RC4, 16, MD5),
    )
}
_PRIMITIVES = (SHA256, *(used for suite in SUITES.values() for used in (suite.cipher, suite.mac) if used))
TLS_BUILD = build_of(symmetric_folder("tls"), *(folder for used in _PRIMITIVES for folder in used.build.folders))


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

    @property
    def session_bytes(self) -> int:
        return 2 * self._direction_bytes

    @cached_property
    def table(self) -> Record:
        suite, prf, sealing = self.suite, SHA256.table(self.prf), self._cipher_table(opening=False)
        mac = prf if suite.mac is SHA256 else suite.mac.table(self.mac) if suite.mac and self.mac else None
        return Record(
            "cs_tls_suite",
            {
                "prf": prf,
                "mac": mac,
                "sealing_cipher": sealing,
                "opening_cipher": self._cipher_table(opening=True) if suite.kind == "cbc" else sealing,
                "set_key": Symbol(f"cs_tls_{suite.kind}_key"),
                "seal": Symbol(f"cs_tls_{suite.kind}_seal"),
                "open": Symbol(f"cs_tls_{suite.kind}_open"),
                "mac_key_bytes": suite.mac_bytes,
                "key_bytes": suite.key_bytes,
                "fixed_iv_bytes": suite.fixed_iv_bytes,
                "explicit_iv_bytes": suite.explicit_iv_bytes,
                "direction_bytes": self._direction_bytes,
            },
        )

    def _cipher_table(self, opening: bool) -> Record:
        primitive, variant = self.suite.cipher, self.cipher
        if opening or not (isinstance(primitive, BlockCipher) and isinstance(variant, BlockVariant)):
            return primitive.program(variant, primitive.default_mode, opening, self.suite.key_bytes).table
        # One stream, so the mode is the plain one whatever the lanes.
        mode = Symbol(f"cs_cbc_encrypt_{8 * primitive.block_bytes}")
        cipher = primitive.cipher_table(variant, inverse=False)
        return Record("cs_block_program", {"cipher": cipher, "mode": mode, "scratch_bytes": primitive.block_bytes})

    @cached_property
    def _direction_bytes(self) -> int:
        primitive, variant, key_bytes = self.suite.cipher, self.cipher, self.suite.key_bytes
        if isinstance(variant, BlockVariant):
            context_bytes = variant.context_bytes(key_bytes)
        else:
            context_bytes = primitive.program(variant, primitive.default_mode, False, key_bytes).workspace_bytes
        return aligned(_DIRECTION_BYTES + (PADS_BYTES if self.mac else 0) + context_bytes)


def record_layers() -> Iterator[RecordLayer]:
    """Those that can take one stream. A MAC with SHA-256 shares the PRF's code."""
    for suite, prf in product(SUITES.values(), SHA256.variants):
        primitive, mac = suite.cipher, suite.mac
        macs = [None] if mac is None else [prf] if mac is SHA256 else [one for one in mac.variants if one.lanes == 1]
        for cipher, chosen in product(primitive.variants, macs):
            if not primitive.objection(cipher, primitive.default_mode, False, 1):
                yield RecordLayer(suite, cipher, chosen, prf)
