"""Twofish's two permutations, and the MDS matrix's columns with the last of those folded in."""

from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.references import from_words, to_words
from cyclescout.families.ciphers.symmetric.twofish.reference import Q_LAST, Q, mds


def files() -> dict[str, str]:
    columns = [
        [to_words(mds(from_words([byte << 8 * box])))[0] for byte in Q[which]] for box, which in enumerate(Q_LAST)
    ]
    return {
        "tables.c": '#include "symmetric/twofish/twofish.h"\n'
        + c_array("uint8_t", "cs_twofish_q", Q)
        + c_array("uint32_t", "cs_twofish_columns", columns)
    }
