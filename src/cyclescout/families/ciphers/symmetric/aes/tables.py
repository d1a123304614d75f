"""AES's S-box, from inverses in its field, and the tables that also mix a column."""

from cyclescout.families.ciphers.symmetric.generation import c_array, field_product

MODULUS = 0x11B


def sbox() -> list[int]:
    powers = [1]
    while len(powers) < 255:
        powers.append(field_product(powers[-1], 3, MODULUS))
    inverses = {0: 0} | {power: powers[-exponent] for exponent, power in enumerate(powers)}
    # The affine map is a product with 1F modulo x^8 + 1.
    return [field_product(inverses[byte], 0x1F, 0x101) ^ 0x63 for byte in range(256)]


def _direction(name: str, box: list[int], mixer: tuple[int, ...]) -> str:
    def column(byte: int, row: int) -> int:
        return int.from_bytes(bytes(field_product(byte, mixer[place - row], MODULUS) for place in range(4)), "little")

    columns = [[column(byte, row) for byte in box] for row in range(4)]
    return (
        c_array("uint8_t", f"cs_aes_{name}_sbox", box)
        + c_array("CS_SBOX_TABLE uint32_t", f"cs_aes_{name}_column", columns[0])
        + c_array("CS_SBOX_TABLE uint32_t", f"cs_aes_{name}_columns", columns)
        + c_array(
            "CS_SBOX_TABLE uint32_t", f"cs_aes_{name}_last", [[byte << 8 * row for byte in box] for row in range(4)]
        )
    )


def files() -> dict[str, str]:
    forward, head = sbox(), '#include "symmetric/aes/aes.h"\n#include "symmetric/common/extended.h"\n'
    return {
        "encrypt_tables.c": head + _direction("encrypt", forward, (2, 1, 1, 3)),
        "decrypt_tables.c": head + _direction("decrypt", list(map(forward.index, range(256))), (14, 9, 13, 11)),
    }
