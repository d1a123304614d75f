"""FOX128's tables, for each of its layouts."""

from cyclescout.families.ciphers.symmetric.fox128.reference import PAD, SBOX, mu8
from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.references import to_words

_HEAD = '#include "symmetric/fox128/fox128.h"\n'


def files() -> dict[str, str]:
    columns = [[int.from_bytes(mu8((byte << 56 - 8 * j).to_bytes(8))) for byte in SBOX] for j in range(8)]
    return {
        "tables.c": _HEAD
        + c_array("uint8_t", "cs_fox128_sbox", SBOX)
        + c_array("uint32_t", "cs_fox128_pad", to_words(PAD, ">"))
        + c_array("uint32_t", "cs_fox128_placed", [[byte << 8 * place for byte in SBOX] for place in range(4)])
        + c_array("uint64_t", "cs_fox128_first_column", columns[0])
        + c_array("uint64_t", "cs_fox128_last_column", columns[7]),
        "columns.c": _HEAD + c_array("uint64_t", "cs_fox128_columns", columns[:7]),
    }
