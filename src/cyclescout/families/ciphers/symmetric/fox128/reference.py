"""Junod and Vaudenay, "FOX: a New Family of Block Ciphers": the 128-bit block, with 16 rounds."""

from collections.abc import Callable

from cyclescout.families.ciphers.symmetric.references import Encrypt, matrix_product, nibbles, xor_all, xor_bytes

_ROUNDS = 16
PAD = bytes.fromhex("B7E15162 8AED2A6A BF715880 9CF4F3C7 62E7160F 38B4DA56 A784D904 5190CFEF")


def _substitute(byte: int) -> int:
    high, low = divmod(byte, 16)
    for stage, table in enumerate(("2519EAC8647FDB03", "B41F03EDA875C296", "DAB14389572CF06E")):
        mask = nibbles(table)[high ^ low]
        high, low = high ^ mask, low ^ mask
        high = high % 4 * 4 + (high // 4 ^ high % 4) if stage < 2 else high
    return 16 * high + low


SBOX = bytes(map(_substitute, range(256)))
mu8 = matrix_product(
    "0101010101010103 0103820204FC7E01 03820204FC7E0101 820204FC7E010301 "
    "0204FC7E01038201 04FC7E0103820201 FC7E010382020401 7E0103820204FC01",
    0x1F9,
)


def _orthomorphism(word: bytes) -> bytes:
    return word[2:] + xor_bytes(word[:2], word[2:])


def _round(block: bytes, key: bytes, on_left: Callable[[bytes], bytes] = bytes) -> bytes:
    x = xor_bytes(block[:4] + block[8:12], block[4:8] + block[12:])
    x = xor_bytes(mu8(xor_bytes(x, key[:8]).translate(SBOX)), key[8:])
    x = xor_bytes(x.translate(SBOX), key[:8])
    block = xor_bytes(block, 2 * x[:4] + 2 * x[4:])
    return on_left(block[:4]) + block[4:8] + on_left(block[8:12]) + block[12:]


def _round_keys(key: bytes) -> list[bytes]:
    mixed = bytearray(b"\x6a\x76")
    for byte in (key + PAD)[:32]:
        mixed.append(byte ^ (mixed[-1] + mixed[-2]) % 256)
    stretched = key if len(key) == 32 else bytes(mixed[2:])

    register, keys = int.from_bytes((0x6A, _ROUNDS, _ROUNDS ^ 0xFF)), []
    for _ in range(_ROUNDS):
        masks = b""
        for _ in range(11):
            masks += register.to_bytes(3)
            register = register << 1 ^ (0x100001B if register >> 23 else 0)
        masked = xor_bytes(stretched, masks)
        pieces = [int.from_bytes(mu8(masked[at : at + 8].translate(SBOX))) for at in range(0, 32, 8)]
        z = xor_bytes(b"".join((piece ^ xor_all(pieces)).to_bytes(8) for piece in pieces), PAD)
        z = (bytes(byte ^ 0xFF for byte in z) if len(key) == 32 else z).translate(SBOX)
        keys.append(_round(_round(xor_bytes(z[:16], z[16:]), masked[:16], _orthomorphism), masked[16:]))
    return keys


def encryptor(key: bytes) -> Encrypt:
    *keys, last = _round_keys(key)

    def encrypt(block: bytes) -> bytes:
        for round_key in keys:
            block = _round(block, round_key, _orthomorphism)
        return _round(block, last)

    return encrypt
