"""PKCS #12 files without a password, or with an empty one."""

from collections.abc import Iterator
from contextlib import suppress

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import pkcs12

from cyclescout.explorer.keys.formats.der import checked, read_loaded, read_object
from cyclescout.explorer.keys.formats.fields import Field, fields_of, first_field, integers, layout
from cyclescout.explorer.keys.formats.found import EncryptedError, Found, attempt, is_fault
from cyclescout.explorer.keys.unusable import UnusableError

_PLAIN_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0101")
_SHROUDED_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0102")
# The longest private keys that a family takes, of 8192 bits, need a little less.
_MAX_BAG_BYTES = 6144
_MAX_ITERATIONS = 2_000_000
_MAX_DEPTH = 20
_EXPORT = "openssl pkcs12 -in FILE -nokeys"


def read_pkcs12(data: bytes) -> list[Found]:
    _check_before_loading(data)
    for password in (None, b""):
        with suppress(ValueError, InternalError, UnsupportedAlgorithm):
            key, certificate, others = pkcs12.load_key_and_certificates(data, password)
            break
    else:
        raise EncryptedError(_EXPORT, private=False)
    found: list[Found] = [checked(one) for one in (certificate, *others) if one]
    if key:
        found.append(attempt(read_loaded, key))
    return found


def _check_before_loading(data: bytes) -> None:
    """The loader would spend minutes on a huge key or iteration count, and gives no cause for an invalid key."""
    iterations = 0
    for fields in _sequences(fields_of(data), _MAX_DEPTH):
        kinds = layout(fields)
        if kinds.startswith(("OI", "SOI")):
            iterations += integers(fields)[0]
        elif kinds.startswith("D?") and fields[0].content in (_PLAIN_KEY_BAG, _SHROUDED_KEY_BAG):
            if len(fields[1].content) > _MAX_BAG_BYTES:
                raise UnusableError(f"its key is past the limit of {_MAX_BAG_BYTES:,} bytes. Bring a smaller one")
            if fields[0].content == _PLAIN_KEY_BAG and is_fault(fault := attempt(read_object, fields[1].content)):
                raise UnusableError(str(fault))
    if iterations > _MAX_ITERATIONS:
        raise EncryptedError(_EXPORT, private=False)


def _sequences(fields: list[Field], depth: int) -> Iterator[list[Field]]:
    """Walk every sequence, also those wrapped in an octet string or an explicit tag."""
    yield fields
    for field in fields if depth else ():
        with suppress(ValueError):
            inner = fields_of(field.encoded) if field.letter == "S" else [first_field(field.content)]
            if field.letter == "S" or inner[0].encoded == field.content:
                yield from _sequences(inner, depth - 1)
