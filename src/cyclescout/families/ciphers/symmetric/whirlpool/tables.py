"""Whirlpool's tables, for each of its layouts."""

from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.whirlpool.reference import SBOX, mix_row

_HEAD = '#include "symmetric/whirlpool/whirlpool.h"\n'


def files() -> dict[str, str]:
    rows = [[int.from_bytes(mix_row((byte << 56 - 8 * j).to_bytes(8))) for byte in SBOX] for j in range(8)]
    constants = [int.from_bytes(SBOX[at : at + 8]) for at in range(0, 80, 8)]
    return {
        "tables.c": _HEAD
        + c_array("uint64_t", "cs_whirlpool_initial_state", [0] * 8)
        + c_array("uint64_t", "cs_whirlpool_constants", constants)
        + c_array("uint8_t", "cs_whirlpool_sbox", SBOX)
        + c_array("uint64_t", "cs_whirlpool_row", rows[0]),
        "first_rows.c": _HEAD + c_array("uint64_t", "cs_whirlpool_first_rows", rows[:4]),
        "last_rows.c": _HEAD + c_array("uint64_t", "cs_whirlpool_last_rows", rows[4:]),
    }
