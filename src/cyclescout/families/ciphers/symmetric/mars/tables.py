"""MARS's S-box, which its designers drew from SHA-1."""

from cyclescout.families.ciphers.symmetric.generation import c_array
from cyclescout.families.ciphers.symmetric.mars.reference import SBOX


def files() -> dict[str, str]:
    head = '#include "symmetric/common/extended.h"\n#include "symmetric/mars/mars.h"\n'
    return {"tables.c": head + c_array("CS_SBOX_TABLE uint32_t", "cs_mars_sbox", SBOX)}
