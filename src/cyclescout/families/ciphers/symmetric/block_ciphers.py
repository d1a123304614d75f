"""Block ciphers: the tables of `common/block.h`, and the modes over an oracle's single blocks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.modes import ECB

from cyclescout.families.ciphers.symmetric.declaration import Message, Primitive, Program, Variant
from cyclescout.native.calls import Buffer, Call, Constant, Record, Symbol

BlockOracle: TypeAlias = Callable[[bytes, bool], Callable[[bytes], bytes]]
"""From a key, and whether to decrypt, to a function of whole blocks in ECB."""

ENTRY = "cs_block_message"
SHORT_BLOCKS = "Its 64-bit blocks collide within gigabytes under one key, which reveals plaintext."
_USUAL_BATCH_BYTES = 128
"""Enough to spread a call's own cycles thinly."""


@dataclass(frozen=True)
class Direction:
    set_key: str
    process: str


@dataclass(frozen=True, eq=False)
class BlockVariant(Variant):
    encrypt: Direction
    decrypt: Direction
    context_bytes: Callable[[int], int]
    """From the key's bytes."""
    lanes: int = 1
    """How many independent blocks it takes at once."""
    serves_one_stream: bool = False
    """With several lanes: whether it is worth having even where all but one stay empty."""

    def direction(self, inverse: bool) -> Direction:
        return self.decrypt if inverse else self.encrypt


def uses_inverse(mode: str, decrypting: bool) -> bool:
    """CTR encrypts its counter in both directions."""
    return decrypting and mode != "ctr"


@dataclass(frozen=True, eq=False, kw_only=True)
class BlockCipher(Primitive[BlockVariant]):
    modes = ("ecb", "cbc", "ctr")
    default_mode = "cbc"

    block_bytes: int
    oracle: BlockOracle

    def batch_bytes(self, variant: BlockVariant) -> int:
        one_pass = variant.lanes * self.block_bytes
        return one_pass * max(1, _USUAL_BATCH_BYTES // one_pass)

    def cipher_table(self, variant: BlockVariant, inverse: bool) -> Record:
        direction = variant.direction(inverse)
        routines = {"set_key": Symbol(direction.set_key), "process": Symbol(direction.process)}
        return Record("cs_block_cipher", {**routines, "batch_bytes": self.batch_bytes(variant)})

    def mode_routine(self, variant: BlockVariant, mode: str, decrypting: bool) -> tuple[str, int]:
        """With the bytes of its scratch."""
        if mode == "cbc":
            mode = "cbc_decrypt" if decrypting else "cbc_encrypt_across" if variant.lanes > 1 else "cbc_encrypt"
        scratch_bytes = {"ecb": 0, "cbc_encrypt": self.block_bytes}.get(mode, self.batch_bytes(variant))
        return f"cs_{mode}_{8 * self.block_bytes}", scratch_bytes

    def program(self, variant: BlockVariant, mode: str, decrypting: bool, key_bytes: int) -> Program:
        routine, scratch_bytes = self.mode_routine(variant, mode, decrypting)
        cipher = self.cipher_table(variant, uses_inverse(mode, decrypting))
        table = Record("cs_block_program", {"cipher": cipher, "mode": Symbol(routine), "scratch_bytes": scratch_bytes})
        return Program(ENTRY, table, scratch_bytes + variant.context_bytes(key_bytes))

    def key_setup(self, variant: BlockVariant, message: Message) -> Call:
        direction, key = variant.direction(uses_inverse(message.mode, message.decrypting)), message.key
        return Call(direction.set_key, (Buffer(variant.context_bytes(len(key))), Constant(key), len(key)))

    def iv_bytes_in(self, mode: str) -> int:
        return 0 if mode == "ecb" else self.block_bytes

    def refusal(self, mode: str, message_bytes: int, streams: int) -> str | None:
        if message_bytes % self.block_bytes == 0 or (mode == "ctr" and streams == 1):
            return None
        case = "with several streams" if mode == "ctr" else f"in {mode.upper()}"
        return f"{self.title} {case} takes whole blocks of {self.block_bytes} bytes, and {message_bytes:,} is not"

    def objection(self, variant: BlockVariant, mode: str, decrypting: bool, streams: int) -> str | None:
        if variant.lanes > 1 and not variant.serves_one_stream and (mode, decrypting, streams) == ("cbc", False, 1):
            return f"it takes {variant.lanes} independent blocks, which CBC encryption has only across parallel streams"
        return None

    def expected(self, message: Message) -> bytes:
        keyed = self.oracle(message.key, uses_inverse(message.mode, message.decrypting))
        return b"".join(_in_mode(keyed, stream) for stream in message.split())


def _in_mode(keyed: Callable[[bytes], bytes], stream: Message) -> bytes:
    data, iv, size = stream.data, stream.iv, len(stream.iv)
    if stream.mode == "ecb":
        return keyed(data)
    if stream.mode == "ctr":
        counts = (int.from_bytes(iv[-4:]) + block for block in range(-(-len(data) // size)))
        return _xor(data, keyed(b"".join(iv[:-4] + (count % 2**32).to_bytes(4) for count in counts)))
    if stream.decrypting:
        return _xor(keyed(data), iv + data)
    chain = [iv]
    for at in range(0, len(data), size):
        chain.append(keyed(_xor(chain[-1], data[at : at + size])))
    return b"".join(chain[1:])


def _xor(data: bytes, longer: bytes) -> bytes:
    return (int.from_bytes(data) ^ int.from_bytes(longer[: len(data)])).to_bytes(len(data))


def openssl_ecb(algorithm: Callable[[bytes], Any]) -> BlockOracle:
    """The oracle for an algorithm of the `cryptography` package."""

    def keyed(key: bytes, decrypting: bool) -> Callable[[bytes], bytes]:
        cipher = Cipher(algorithm(key), ECB())
        return (cipher.decryptor() if decrypting else cipher.encryptor()).update

    return keyed
