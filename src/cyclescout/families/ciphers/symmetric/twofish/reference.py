"""Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson, "Twofish: A 128-Bit Block Cipher"."""

from collections.abc import Sequence

from cyclescout.families.ciphers.symmetric.references import (
    WORD,
    Encrypt,
    from_words,
    matrix_product,
    nibbles,
    rotl,
    to_words,
)


def _permutation(tables: str) -> bytes:
    t = [nibbles(digits) for digits in tables.split()]

    def substitute(byte: int) -> int:
        a, b = divmod(byte, 16)
        for first, second in (t[:2], t[2:]):
            a, b = first[a ^ b], second[(a ^ (b >> 1 | b << 3) ^ 8 * a) % 16]
        return 16 * b + a

    return bytes(map(substitute, range(256)))


Q = (
    _permutation("817D6F320B59ECA4 ECB81235F4A6709D BA5E6D90C8F32471 D7F4126E9B3085CA"),
    _permutation("28BDF76E31940AC5 1E2B4C376DA5F908 4C75169A0ED82B3F B951C3DE647F208A"),
)
mds = matrix_product("01EF5B5B 5BEFEF01 EF5B01EF EF01EF5B", 0x169)
_reed_solomon = matrix_product("01A455875A58DB9E A45682F31EC668E5 02A1FCC147AE3D19 A455875A58DB9E03", 0x14D)
_Q_BEFORE_KEY = ((0, 0, 1, 1), (0, 1, 0, 1), (1, 1, 0, 0), (1, 0, 0, 1))
Q_LAST = (1, 0, 1, 0)


def _h(word: int, keys: Sequence[bytes]) -> int:
    y = from_words([word])
    for which, key in reversed([*zip(_Q_BEFORE_KEY, keys, strict=False)]):
        y = bytes([Q[q][byte] ^ added for q, byte, added in zip(which, y, key, strict=True)])
    return int.from_bytes(mds(bytes([Q[q][byte] for q, byte in zip(Q_LAST, y, strict=True)])), "little")


def encryptor(key: bytes) -> Encrypt:
    pieces = [key[at : at + 8] for at in range(0, len(key), 8)]
    even, odd = [piece[:4] for piece in pieces], [piece[4:] for piece in pieces]
    sbox_keys = [_reed_solomon(piece) for piece in reversed(pieces)]
    keys = []
    for i in range(0, 40, 2):
        a, b = _h(i * 0x01010101, even), rotl(_h((i + 1) * 0x01010101, odd), 8)
        keys += [a + b & WORD, rotl(a + 2 * b, 9)]

    def encrypt(block: bytes) -> bytes:
        a, b, c, d = (word ^ added for word, added in zip(to_words(block), keys, strict=False))
        for at in range(8, 40, 2):
            t, u = _h(a, sbox_keys), _h(rotl(b, 8), sbox_keys)
            a, b, c, d = rotl(c ^ t + u + keys[at], -1), rotl(d, 1) ^ t + 2 * u + keys[at + 1], a, b
        return from_words((c ^ keys[4], d ^ keys[5], a ^ keys[6], b ^ keys[7]))

    return encrypt
