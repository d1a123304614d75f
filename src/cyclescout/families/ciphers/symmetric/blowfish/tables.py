"""Blowfish's initial state: the bits of pi after the point."""

from gmpy2 import const_pi

from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.references import to_words

_BYTES = 4 * (18 + 4 * 256)


def files() -> dict[str, str]:
    numerator, denominator = map(int, const_pi(8 * _BYTES + 64).as_integer_ratio())
    fraction = (numerator % denominator << 8 * _BYTES) // denominator
    words = to_words(fraction.to_bytes(_BYTES), ">")
    return {"tables.c": '#include "symmetric/blowfish/blowfish.h"\n' + c_array("uint32_t", "cs_blowfish_pi", words)}
