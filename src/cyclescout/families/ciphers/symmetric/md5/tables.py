"""MD5's constants, from the sines of 1 to 64. They are static, so that unrolled code can hold them as immediates."""

from math import sin

from cyclescout.families.ciphers.symmetric.generation import c_array


def files() -> dict[str, str]:
    sines = [[int(abs(sin(start + step)) * 2**32) for step in range(16)] for start in range(1, 65, 16)]
    return {
        "sines.h": "#include <stdint.h>\n" + c_array("uint32_t", "md5_sines", sines).replace("const", "static const")
    }
