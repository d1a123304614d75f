"""How big numbers and bytes are written in JSON."""

import re
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer, WithJsonSchema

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

HexBytes = Annotated[
    bytes,
    BeforeValidator(lambda value: bytes.fromhex(value) if isinstance(value, str) else value),
    PlainSerializer(bytes.hex, return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "pattern": "^([0-9a-fA-F]{2})+$"}),
]
