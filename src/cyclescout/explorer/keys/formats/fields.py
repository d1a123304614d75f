"""DER as a list of fields, so that objects can be told apart by their structure."""

from typing import NamedTuple

from asn1crypto.core import ObjectIdentifier
from asn1crypto.parser import parse

from cyclescout.explorer.keys.formats.found import DamagedError

_LETTERS = {0x02: "I", 0x03: "B", 0x04: "O", 0x06: "D", 0x30: "S"}
_MAX_FIELDS = 256


class Field(NamedTuple):
    letter: str
    """Integer, Bit string, Octet string, iDentifier, Sequence, or ? for any other type."""
    content: bytes
    encoded: bytes


def first_field(data: bytes) -> Field:
    *_, header, content, trailer = parse(data)
    return Field(_LETTERS.get(header[0], "?"), content, header + content + trailer)


def fields_of(sequence: bytes) -> list[Field]:
    fields: list[Field] = []
    rest = first_field(sequence).content
    while rest and len(fields) < _MAX_FIELDS:
        fields.append(first_field(rest))
        rest = rest[len(fields[-1].encoded) :]
    if rest:
        raise DamagedError
    return fields


def layout(fields: list[Field]) -> str:
    return "".join(field.letter for field in fields)


def integers(fields: list[Field]) -> list[int]:
    # Unsigned: some encoders leave out the zero byte that keeps a modulus positive.
    return [int.from_bytes(field.content) for field in fields if field.letter == "I"]


def dotted(identifier: Field) -> str:
    return str(ObjectIdentifier.load(identifier.encoded[:64]).dotted)
