"""What the references share. A folder has a `reference.py` where no well-kept Python library can be its oracle.

Each follows its specification step by step and takes none of the C's shortcuts. The tests hold them to published
vectors and, where it has them, to Crypto++.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import xor
from struct import pack, unpack

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockOracle
from cyclescout.families.ciphers.symmetric.generation import field_product

Encrypt = Callable[[bytes], bytes]
"""One block."""
WORD = 0xFFFFFFFF
_BLOCK_BYTES = 16


def rotl(word: int, bits: int) -> int:
    """Of the low 32 bits. A negative count turns right."""
    word, bits = word & WORD, bits % 32
    return (word << bits | word >> 32 - bits) & WORD


def to_words(data: bytes, order: str = "<") -> list[int]:
    return list(unpack(f"{order}{len(data) // 4}I", data))


def from_words(words: Sequence[int], order: str = "<") -> bytes:
    return pack(f"{order}{len(words)}I", *(word & WORD for word in words))


def xor_all(values: Iterable[int]) -> int:
    return reduce(xor, values, 0)


def xor_bytes(left: bytes, right: bytes) -> bytes:
    return bytes(map(xor, left, right))


def nibbles(digits: str) -> list[int]:
    return [int(digit, 16) for digit in digits]


def reference_ecb(encryptor: Callable[[bytes], Encrypt]) -> BlockOracle:
    def keyed(key: bytes, decrypting: bool) -> Callable[[bytes], bytes]:
        assert not decrypting, "a decryption is checked against the plaintext that the reference encrypted"
        encrypt = encryptor(key)
        return lambda data: b"".join(encrypt(data[at : at + _BLOCK_BYTES]) for at in range(0, len(data), _BLOCK_BYTES))

    return keyed


def matrix_product(rows: str, modulus: int) -> Callable[[bytes], bytes]:
    """Multiplies a vector of bytes by a matrix over GF(2^8), whose rows are given in hex."""
    columns = list(zip(*map(bytes.fromhex, rows.split()), strict=True))

    @cache
    def scaled(column: int, factor: int) -> int:
        return int.from_bytes(bytes(field_product(factor, entry, modulus) for entry in columns[column]))

    return lambda vector: xor_all(map(scaled, range(len(columns)), vector)).to_bytes(len(columns[0]))
