"""SNOW 2.0's tables, for each of its layouts."""

from cyclescout.families.ciphers.symmetric.aes.tables import sbox
from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.references import from_words, to_words
from cyclescout.families.ciphers.symmetric.snow2.reference import mix_column, over_alpha, times_alpha


def files() -> dict[str, str]:
    columns = [[to_words(mix_column(from_words([byte << 8 * place])))[0] for byte in sbox()] for place in range(4)]
    times, over = [times_alpha(byte << 24) for byte in range(256)], [over_alpha(byte) for byte in range(256)]
    return {
        "tables.c": '#include "symmetric/snow2/snow2.h"\n'
        + c_array("uint8_t", "cs_snow2_sbox", sbox())
        + c_array("uint32_t", "cs_snow2_column", columns[0])
        + c_array("uint32_t", "cs_snow2_columns", columns),
        "alpha_tables.c": '#include "symmetric/snow2/snow2.h"\n'
        + c_array("uint32_t", "cs_snow2_times_alpha", times)
        + c_array("uint32_t", "cs_snow2_over_alpha", over)
        + c_array("uint32_t", "cs_snow2_times_alpha_turned", [word ^ byte for byte, word in enumerate(times)])
        + c_array("uint32_t", "cs_snow2_times_alpha_nibbles", [times[:16], times[::16]])
        + c_array("uint32_t", "cs_snow2_over_alpha_nibbles", [over[:16], over[::16]]),
    }
