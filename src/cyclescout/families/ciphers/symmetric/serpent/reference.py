"""Anderson, Biham and Knudsen, "Serpent: A Proposal for the Advanced Encryption Standard", in NESSIE's byte order."""

from collections.abc import Sequence
from operator import xor

from cyclescout.families.ciphers.symmetric.references import Encrypt, from_words, nibbles, rotl, to_words

SBOXES = [
    nibbles(digits)
    for digits in (
        *("38F1A65BED42709C", "FC27905A1BE86D34", "86793CAFD1E40B52", "0FB8C963D124A75E"),
        *("1F83C0B6254A9E7D", "F52B4A9C03E8D671", "72C5846BE91FD3A0", "1DF0E82B74CA9356"),
    )
]
_OUTPUT_BITS = [
    [str.maketrans("0123456789abcdef", "".join(str(entry >> bit & 1) for entry in sbox)) for bit in range(4)]
    for sbox in SBOXES
]


def _substitute(number: int, words: Sequence[int]) -> list[int]:
    """Bit i of the four words makes nibble i. Reading binary digits as hex ones spreads a word over the nibbles."""
    columns = f"{sum(int(f'{word:b}', 16) << bit for bit, word in enumerate(words)):032x}"
    return [int(columns.translate(table), 2) for table in _OUTPUT_BITS[number % 8]]


def _mix(a: int, b: int, c: int, d: int) -> list[int]:
    a, c = rotl(a, 13), rotl(c, 3)
    b, d = rotl(b ^ a ^ c, 1), rotl(d ^ c ^ a << 3, 7)
    return [rotl(a ^ b ^ d, 5), b, rotl(c ^ d ^ b << 7, 22), d]


def encryptor(key: bytes) -> Encrypt:
    w = to_words((key + b"\1").ljust(32, b"\0")[:32])
    for i in range(132):
        w.append(rotl(w[-8] ^ w[-5] ^ w[-3] ^ w[-1] ^ 0x9E3779B9 ^ i, 11))
    keys = [_substitute(3 - i, w[8 + 4 * i : 12 + 4 * i]) for i in range(33)]

    def encrypt(block: bytes) -> bytes:
        words = to_words(block)
        for i in range(32):
            words = _substitute(i, [*map(xor, words, keys[i])])
            words = _mix(*words) if i < 31 else [*map(xor, words, keys[32])]
        return from_words(words)

    return encrypt
