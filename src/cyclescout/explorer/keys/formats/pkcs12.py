"""PKCS #12 files without a password, or with an empty one."""

import re
from collections.abc import Iterator
from contextlib import suppress

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.hazmat.asn1 import TLV, decode_der
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs12

from cyclescout.explorer.keys.formats.der import checked, fields_of, layout, number, read_object, read_private_info
from cyclescout.explorer.keys.formats.found import EncryptedError, Found, OtherAlgorithmError, attempt
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS

_START = re.compile(rb"\x30(?:[\x10-\x80]|\x81.|\x82..|\x83...)\x02\x01\x03\x30", re.DOTALL)
_PLAIN_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0101")
_SHROUDED_KEY_BAG = bytes.fromhex("2a864886f70d010c0a0102")
# A private key holds four and a half times its modulus, and at most one more if its public exponent is as long.
_MAX_BAG_BYTES = 6 * MAX_MODULUS_BITS // 8
_MAX_ITERATIONS = 2_000_000
_MAX_DEPTH = 20
_EXPORT = "openssl pkcs12 -in FILE -nokeys"


def is_pkcs12(data: bytes) -> bool:
    return bool(_START.match(data))


def read_pkcs12(data: bytes) -> list[Found]:
    _check_before_loading(data)
    for password in (None, b""):
        with suppress(ValueError, InternalError, UnsupportedAlgorithm):
            key, certificate, others = pkcs12.load_key_and_certificates(data, password)
            break
    else:
        raise EncryptedError(_EXPORT, private=False)
    found: list[Found] = [checked(each) for each in (certificate, *others) if each]
    if key:
        found.append(attempt(read_object, key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())))
    return found


def _check_before_loading(data: bytes) -> None:
    """The loader would spend minutes on a huge key or iteration count, and gives no cause for an invalid key."""
    iterations = 0
    for fields in _sequences(fields_of(data), _MAX_DEPTH):
        kinds = layout(fields)
        if kinds.startswith(("OI", "SOI")):
            iterations += number(fields[kinds.index("I")])
        elif kinds.startswith("D?") and bytes(fields[0].data) in (_PLAIN_KEY_BAG, _SHROUDED_KEY_BAG):
            if len(fields[1].data) > _MAX_BAG_BYTES:
                raise UnusableError(f"its key is past the limit of {MAX_MODULUS_BITS} bits. Bring a smaller one")
            if bytes(fields[0].data) == _PLAIN_KEY_BAG:
                fault = attempt(read_private_info, fields_of(bytes(fields[1].data)))
                if isinstance(fault, UnusableError) and not isinstance(fault, OtherAlgorithmError):
                    raise UnusableError(str(fault))
    if iterations > _MAX_ITERATIONS:
        raise EncryptedError(_EXPORT, private=False)


def _sequences(fields: list[TLV], depth: int) -> Iterator[list[TLV]]:
    """Walk every sequence, also those wrapped in an octet string or an explicit tag."""
    yield fields
    for field in fields if depth else ():
        try:
            inner = fields_of(field) if layout([field]) == "S" else [decode_der(TLV, bytes(field.data))]
        except ValueError:
            continue
        yield from _sequences(inner, depth - 1)
