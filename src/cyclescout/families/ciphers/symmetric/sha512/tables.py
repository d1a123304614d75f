"""SHA-512's constants: the fractional parts of the square and cube roots of the first primes."""

from cyclescout.families.ciphers.symmetric.generation import c_array, root_fractions


def files() -> dict[str, str]:
    return {
        "tables.c": '#include "symmetric/sha512/sha512.h"\n'
        + c_array("uint64_t", "cs_sha512_initial_state", root_fractions(2, 8, 64))
        + c_array("uint64_t", "cs_sha512_constants", root_fractions(3, 80, 64))
    }
