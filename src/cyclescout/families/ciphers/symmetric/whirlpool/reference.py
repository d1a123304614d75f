"""Barreto and Rijmen, "The Whirlpool Hashing Function", as revised in 2003."""

from cyclescout.families.ciphers.symmetric.references import matrix_product, nibbles, xor_bytes

_E, _R = nibbles("1B9CD6F3E874A250"), nibbles("7CBDE49F638A2510")
_FIRST_ROW = (1, 1, 4, 1, 8, 5, 2, 9)


def _substitute(byte: int) -> int:
    high, low = _E[byte >> 4], _E.index(byte & 15)
    return _E[high ^ _R[high ^ low]] << 4 | _E.index(low ^ _R[high ^ low])


SBOX = bytes(map(_substitute, range(256)))
mix_row = matrix_product(" ".join(bytes(_FIRST_ROW[j - k] for k in range(8)).hex() for j in range(8)), 0x11D)


def _round(state: bytes, key: bytes) -> bytes:
    state = state.translate(SBOX)
    rows = (bytes([state[8 * (row - column) + column] for column in range(8)]) for row in range(8))
    return xor_bytes(b"".join(map(mix_row, rows)), key)


def digest(message: bytes) -> bytes:
    padded = message + b"\x80" + bytes((31 - len(message)) % 64) + (8 * len(message)).to_bytes(32)
    chained = bytes(64)
    for at in range(0, len(padded), 64):
        key, state = chained, (start := xor_bytes(padded[at : at + 64], chained))
        for number in range(10):
            key = _round(key, SBOX[8 * number : 8 * number + 8] + bytes(56))
            state = _round(state, key)
        chained = xor_bytes(state, start)
    return chained
