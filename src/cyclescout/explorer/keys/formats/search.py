"""Finding the keys, certificates and parameters in a file, trying its possible forms from the surest down."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from cyclescout.common.documents import decode_text
from cyclescout.explorer.keys.chain import MAX_OBJECTS
from cyclescout.explorer.keys.formats import armour, byte_lists, der, pkcs12, ssh
from cyclescout.explorer.keys.formats.base64_runs import base64_runs
from cyclescout.explorer.keys.formats.found import (
    ELLIPTIC,
    DamagedError,
    EncryptedError,
    Found,
    OtherAlgorithmError,
    attempt,
)
from cyclescout.explorer.keys.formats.labelled import labelled_keys
from cyclescout.explorer.keys.formats.plain_text import plain_text
from cyclescout.explorer.keys.formats.records import web_keys, xml_keys
from cyclescout.explorer.keys.formats.unusable import UnusableError

# PEM in base64 in a base64 configuration is as deep as keys get.
_MAX_WRAPPINGS = 2
_PKCS7 = re.compile(rb"\x30.{1,4}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07", re.DOTALL)
_WRAPPED_TEXT = re.compile(rb"-BEGIN|-\0B\0E\0G|kty|RSAKeyValue|ssh-rsa ")
_UNREAD_CONTAINERS = {
    (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce"): "a Java key store. Export the certificate: keytool -exportcert -rfc",
    (b"PK\x03\x04", b"\x1f\x8b"): "an archive. Bring the key file that is inside it",
    (b"\x1e\xf1\xb5\xb0",): "a Microsoft PVK file. Convert it: openssl rsa -inform PVK -in FILE",
    (b"\x06\x02\0\0", b"\x07\x02\0\0"): "a Microsoft key blob. Convert it: openssl rsa -inform MSBLOB -in FILE",
}


def search(content: bytes, *, required: bool = True) -> Iterator[list[Found]]:
    """Yield the objects that each form gives, skipping forms that give none. If none does, say why."""
    text, any_found = decode_text(content), False
    for form in _forms(content, _MAX_WRAPPINGS):
        if found := _limited(form):
            any_found = True
            yield found
    if any_found:
        return
    for starts, advice in _UNREAD_CONTAINERS.items():
        if content.startswith(starts):
            raise UnusableError(f"it is {advice}")
    if not text.strip():
        raise UnusableError("it is empty. Bring an RSA key, a certificate or Diffie-Hellman parameters")
    if armour.MARKER.search(text):
        raise DamagedError
    if required:
        raise UnusableError(
            "no key was found in it. Bring an RSA key, a certificate or Diffie-Hellman parameters as PEM, DER, "
            "OpenSSH or JWK, or label bare numbers: n = 0x... and e = 65537"
        )


def _limited(form: Iterable[Found]) -> list[Found]:
    found = list(islice(form, MAX_OBJECTS + 1))
    if len(found) > MAX_OBJECTS:
        raise UnusableError(f"it holds more than the limit of {MAX_OBJECTS} keys and certificates. Bring only yours")
    return found


def _forms(content: bytes, wrappings: int, label: str = "") -> Iterator[Iterable[Found]]:
    if der.is_der(content):
        yield _der_objects(content, label)
    elif ssh.is_ssh(content):
        yield [attempt(ssh.read_ssh, content)]
    elif wrappings == _MAX_WRAPPINGS or (wrappings >= 0 and _WRAPPED_TEXT.search(content)):
        raw = decode_text(content)
        text = plain_text(raw)
        yield (each for block in armour.blocks(text) for each in _block_objects(block, wrappings))
        yield from (read(text) for read in (ssh.putty_keys, web_keys, xml_keys))
        yield _run_objects(base64_runs(text), wrappings)
        yield labelled_keys(text)
        yield _run_objects(byte_lists.escaped_strings(raw), wrappings)
        for runs in (byte_lists.arrays, byte_lists.dumps, byte_lists.hex_runs):
            yield _run_objects(runs(text), wrappings)


def _der_objects(content: bytes, label: str) -> Iterator[Found]:
    # After a trusted certificate, OpenSSL appends its trust settings.
    for data in islice(der.split_objects(content), 1 if "TRUSTED" in label else None):
        if pkcs12.is_pkcs12(data) or _PKCS7.match(data):
            bundle = attempt(pkcs12.read_pkcs12 if pkcs12.is_pkcs12(data) else der.read_pkcs7, data)
            yield from bundle if isinstance(bundle, list) else [bundle]
        else:
            yield (found := attempt(der.read_object, data, label))
            if isinstance(found, DamagedError):
                return


def _block_objects(block: armour.Block, wrappings: int) -> list[Found]:
    if "PGP" in block.label:
        return [UnusableError("it is an OpenPGP key. Bring it in SSH's form: gpg --export-ssh-key ID")]
    if block.label.split() == ["EC", "PARAMETERS"] or (block.encrypted and "EC" in block.label.split()):
        return [OtherAlgorithmError(ELLIPTIC, private=block.encrypted)]
    if block.encrypted or "ENCRYPTED" in block.label:
        return [EncryptedError()]
    return _best_reading(block.readings, wrappings, block.label) or [DamagedError()]


def _run_objects(runs: Iterable[list[bytes]], wrappings: int) -> Iterator[Found]:
    for readings in runs:
        yield from _best_reading(readings, wrappings)


def _best_reading(readings: list[bytes], wrappings: int, label: str = "") -> list[Found]:
    damaged: list[Found] = []
    for reading in readings:
        found = next(filter(None, map(_limited, _forms(reading, wrappings - 1, label))), [])
        if any(isinstance(each, DamagedError) for each in found):
            damaged = [DamagedError()]
        elif found:
            return found
    return damaged
