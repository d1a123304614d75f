"""The limits on a modulus, and how big numbers are written in JSON."""

import re
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

MIN_MODULUS_BITS = 512
MAX_MODULUS_BITS = 8192

_HEX = "^0x[0-9a-fA-F]+$"


def _from_hex(value: object) -> object:
    if not isinstance(value, str):
        return value
    # The prefix is required, or the exponent "65537" would quietly be read as 0x65537.
    if not re.fullmatch(_HEX, value):
        raise ValueError("expected a whole number, or hexadecimal digits after 0x")
    return int(value, 16)


BigNumber = Annotated[
    int,
    BeforeValidator(_from_hex),
    PlainSerializer(hex, return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "pattern": _HEX}),
]
"""A string in JSON, since most of its readers round a number past 53 bits."""


def check_modulus_bits(bits: int) -> None:
    if not MIN_MODULUS_BITS <= bits <= MAX_MODULUS_BITS:
        side = "past the limit" if bits > MAX_MODULUS_BITS else "too few"
        raise ValueError(
            f"the modulus has {bits} bits, which is {side}. Bring one of {MIN_MODULUS_BITS} to {MAX_MODULUS_BITS} bits"
        )


def check_modulus(modulus: int) -> None:
    check_modulus_bits(modulus.bit_length())
    if modulus < 0:
        raise ValueError("the modulus is negative. Write it as an unsigned number")
    if modulus % 2 == 0:
        raise ValueError(
            "the modulus is even, so it is damaged or its bytes are reversed. Bring a fresh copy, in big-endian order"
        )
