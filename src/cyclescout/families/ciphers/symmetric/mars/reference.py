"""Burwick and others, "MARS: a Candidate Cipher for AES", with the key schedule as revised in 1999."""

import re
from hashlib import sha1

from cyclescout.families.ciphers.symmetric.references import WORD, Encrypt, from_words, rotl, to_words

_DIGESTS = b"".join(sha1(from_words((at, 0xB7E15162, 0x243F6A88, 0x02917D59))).digest() for at in range(0, 512, 5))
_TRIPLED = (17, 67, 76, 131, 147, 210, 297, 351, 420)
SBOX = [word * (3 if at in _TRIPLED else 1) & WORD for at, word in enumerate(to_words(_DIGESTS)[:512])]


def _round_keys(key: bytes) -> list[int]:
    t = [*to_words(key), len(key) // 4, *[0] * 15][:15]
    keys = []
    for quarter in range(4):
        for i in range(15):
            t[i] ^= rotl(t[i - 7] ^ t[i - 2], 3) ^ 4 * i + quarter
        for i in [*range(15)] * 4:
            t[i] = rotl(t[i] + SBOX[t[i - 1] % 512], 9)
        keys += [t[4 * i % 15] for i in range(10)]
    for i in range(5, 37, 2):
        word = keys[i] | 3
        runs = re.finditer("0{10,}|1{10,}", f"{word:032b}")
        inside = sum(1 << 31 - place for run in runs for place in range(run.start() + 1, run.end() - 1))
        keys[i] = word ^ rotl(SBOX[265 + keys[i] % 4], keys[i - 1]) & inside & ~3
    return keys


def encryptor(key: bytes) -> Encrypt:
    keys, s0, s1 = _round_keys(key), SBOX[:256], SBOX[256:]

    def encrypt(block: bytes) -> bytes:
        a, b, c, d = (word + added for word, added in zip(to_words(block), keys, strict=False))
        for i in range(8):
            x = from_words([a])
            b, c, d = (b ^ s0[x[0]]) + s1[x[1]], c + s0[x[2]], d ^ s1[x[3]]
            a, b, c, d = b, c, d, rotl(a, -24) + (d, b, 0, 0)[i % 4]
        for i in range(16):
            p, q = a + keys[2 * i + 4], rotl(rotl(a, 13) * keys[2 * i + 5], 5)
            right = rotl(q, 5)
            left = rotl(SBOX[p % 512] ^ q ^ right, right)
            b, d = (b + left, d ^ right) if i < 8 else (b ^ right, d + left)
            a, b, c, d = b, c + rotl(p, q), d, rotl(a, 13)
        for i in range(8):
            a -= (0, 0, d, b)[i % 4]
            x = from_words([a])
            a, b, c, d = b ^ s1[x[0]], c - s0[x[3]], d - s1[x[2]] ^ s0[x[1]], rotl(a, 24)
        return from_words((a - keys[36], b - keys[37], c - keys[38], d - keys[39]))

    return encrypt
