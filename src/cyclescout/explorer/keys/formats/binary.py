"""Finding DER objects in bytes: back to back from the start, or anywhere in an image."""

import re
from collections.abc import Iterator
from itertools import islice

from cyclescout.explorer.keys.formats.der import SEQUENCE, is_der, read_object, read_pkcs7
from cyclescout.explorer.keys.formats.fields import first_field
from cyclescout.explorer.keys.formats.found import DamagedError, Found, attempt, is_fault
from cyclescout.explorer.keys.formats.pkcs12 import read_pkcs12
from cyclescout.explorer.keys.unusable import UnusableError

_PKCS7 = re.compile(SEQUENCE + rb"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07")
_PKCS12 = re.compile(SEQUENCE + rb"\x02\x01\x03\x30")
# Stricter than at a file's start, since a program's bytes take every value. No signature of ECDSA matches.
_EMBEDDED = re.compile(
    rb"(?s)\x30(?:(?:\x81.|\x82..)(?:\x02[\x01\x81\x82]|\x06\x09|\x30)|[\x25-\x7f](?:\x30.\x06|\x02\x01[\0\1][\x04\x30]))"
)
_MAX_TRIES = 1024
_PADDING = b"\0\xff\r\n \x1a"


def leading_objects(data: bytes, label: str, *, has_other_bytes: bool) -> Iterator[Found]:
    while data.strip(_PADDING) and (is_der(data) or not has_other_bytes):
        found, size = _object_at_start(data, label)
        yield from found
        # After a trusted certificate, OpenSSL appends its trust settings.
        if "TRUSTED" in label or any(isinstance(item, DamagedError) for item in found):
            return
        data = data[size:]


def embedded_objects(data: bytes) -> Iterator[Found]:
    end = 0
    for start in (match.start() for match in islice(_EMBEDDED.finditer(data), _MAX_TRIES)):
        if start >= end:
            found, size = _object_at_start(data[start:], "")
            if not any(map(is_fault, found)):
                yield from found
                end = start + size


def _object_at_start(data: bytes, label: str) -> tuple[list[Found], int]:
    if isinstance(field := attempt(first_field, data), UnusableError):
        return [field], len(data)
    if _PKCS12.match(data) or _PKCS7.match(data):
        bundle = attempt(read_pkcs12 if _PKCS12.match(data) else read_pkcs7, field.encoded)
        return bundle if isinstance(bundle, list) else [bundle], len(field.encoded)
    return [attempt(read_object, field.encoded, label)], len(field.encoded)
