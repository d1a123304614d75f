"""Ekdahl and Johansson, "A New Version of the Stream Cipher SNOW". Every word is big-endian, and IV3 comes first."""

from functools import cache, reduce

from cyclescout.families.ciphers.symmetric.aes.tables import sbox
from cyclescout.families.ciphers.symmetric.generation import field_product
from cyclescout.families.ciphers.symmetric.references import WORD, from_words, matrix_product, to_words, xor_bytes

_SBOX = bytes(sbox())
mix_column = matrix_product("02030101 01020301 01010203 03010102", 0x11B)


@cache
def _beta_to_the(exponent: int) -> int:
    return reduce(lambda power, _: field_product(power, 2, 0x1A9), range(exponent), 1)


@cache
def _scaled(byte: int, *exponents: int) -> int:
    return int.from_bytes(field_product(byte, _beta_to_the(exponent), 0x1A9) for exponent in exponents)


def times_alpha(word: int) -> int:
    return word << 8 & WORD ^ _scaled(word >> 24, 23, 245, 48, 239)


def over_alpha(word: int) -> int:
    return word >> 8 ^ _scaled(word & 0xFF, 16, 39, 6, 64)


def encrypt(key: bytes, iv: bytes, data: bytes) -> bytes:
    words = to_words(key, ">")
    s = ((words + [word ^ WORD for word in words]) * 2)[15::-1]
    for place, word in zip((9, 10, 12, 15), to_words(iv, ">"), strict=True):
        s[place] ^= word
    r1 = r2 = 0
    stream = []
    for clock in range(-32, (len(data) + 3) // 4):
        fed_back = (s[15] + r1 & WORD) ^ r2 if clock < 0 else 0
        r1, r2 = s[5] + r2 & WORD, to_words(mix_column(from_words([r1]).translate(_SBOX)))[0]
        s = [*s[1:], times_alpha(s[0]) ^ s[2] ^ over_alpha(s[11]) ^ fed_back]
        stream.append(s[15] + r1 ^ r2 ^ s[0])
    return xor_bytes(data, from_words(stream[32:], ">"))
