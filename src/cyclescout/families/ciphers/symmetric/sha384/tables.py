"""SHA-384's first state: the fractional parts of the square roots of the ninth to the sixteenth prime."""

from cyclescout.families.ciphers.symmetric.generation import c_array, root_fractions


def files() -> dict[str, str]:
    return {
        "tables.c": '#include "symmetric/sha384/sha384.h"\n'
        + c_array("uint64_t", "cs_sha384_initial_state", root_fractions(2, 16, 64)[8:])
    }
