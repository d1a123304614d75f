"""SHA-256's constants: the fractional parts of the square and cube roots of the first primes."""

from cyclescout.families.ciphers.symmetric.generation import c_array, root_fractions


def files() -> dict[str, str]:
    return {
        "tables.c": '#include "symmetric/sha256/sha256.h"\n'
        + c_array("uint32_t", "cs_sha256_initial_state", root_fractions(2, 8, 32))
        + c_array("uint32_t", "cs_sha256_constants", root_fractions(3, 64, 32))
    }
