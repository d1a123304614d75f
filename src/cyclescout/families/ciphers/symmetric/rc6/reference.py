"""Rivest, Robshaw, Sidney and Yin, "The RC6 Block Cipher": 32-bit words and 20 rounds."""

from cyclescout.families.ciphers.symmetric.references import WORD, Encrypt, from_words, rotl, to_words


def encryptor(key: bytes) -> Encrypt:
    keys, mixed = [0xB7E15163 + step * 0x9E3779B9 for step in range(44)], to_words(key)
    a = b = 0
    for step in range(3 * 44):
        a = keys[step % 44] = rotl(keys[step % 44] + a + b, 3)
        b = mixed[step % len(mixed)] = rotl(mixed[step % len(mixed)] + a + b, a + b)

    def encrypt(block: bytes) -> bytes:
        a, b, c, d = to_words(block)
        b, d = b + keys[0], d + keys[1]
        for at in range(2, 42, 2):
            t, u = rotl(b * (2 * b + 1), 5), rotl(d * (2 * d + 1), 5)
            a, b, c, d = b, rotl(c ^ u, t) + keys[at + 1] & WORD, d, rotl(a ^ t, u) + keys[at] & WORD
        return from_words((a + keys[42], b, c + keys[43], d))

    return encrypt
