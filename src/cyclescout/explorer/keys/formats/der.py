"""The containers of DER, told apart by their structure, since labels and file names are often wrong."""

import re
import warnings
from typing import Any

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat, pkcs7

from cyclescout.explorer.keys.formats.fields import Field, dotted, fields_of, layout
from cyclescout.explorer.keys.formats.found import DamagedError, EncryptedError, Found, OtherAlgorithmError
from cyclescout.explorer.keys.formats.readers import KeyInfo, first_answer, lacking_name
from cyclescout.explorer.keys.unusable import UnusableError

# BER, and serial numbers of zero, are common in real files and do not change a key.
warnings.filterwarnings("ignore", "Parsed a serial number|PKCS#", module=r"cyclescout\.explorer\.keys\.")

SEQUENCE = rb"(?s)\x30(?:[\x10-\x80]|\x81.|\x82..|\x83...)"


def is_der(data: bytes) -> bool:
    # Text can begin with the same bytes ("000"), but has no tag of an integer or identifier after them.
    return bool(re.match(SEQUENCE + rb"[\x02\x06\x30]", data) and re.search(rb"[\x02\x06]", data[:32]))


def read_object(data: bytes, label: str = "") -> Found:
    match layout(fields := fields_of(data)):
        case "ISO" | "ISO?" | "ISO??":
            return _read_key_info(data, fields[1], fields[2].content, private=True)
        case "SO":
            raise EncryptedError
        case "SB":
            return _read_key_info(data, fields[0], fields[1].content[1:], private=False)
        case "SSB":
            return _read_signed(data, fields_of(fields[0].encoded))
    return first_answer(lambda readers: readers.sequence(data, label)) or DamagedError()


def read_loaded(key: Any) -> Found:
    """Read a key that `cryptography` took out of another container."""
    if hasattr(key, "private_bytes"):
        return read_object(key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()))
    return read_object(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo))


def read_pkcs7(data: bytes) -> list[Found]:
    try:
        return [*map(checked, pkcs7.load_der_pkcs7_certificates(data))]
    except UnsupportedAlgorithm:
        raise UnusableError("it is a PKCS #7 message without certificates. Bring the certificates") from None


def checked(certificate: x509.Certificate) -> x509.Certificate:
    """Parse now what the library leaves for later, so that damage shows while it can still be reported."""
    try:
        _ = certificate.subject, certificate.issuer, key_bytes(certificate)
    except TypeError:
        raise DamagedError from None
    return certificate


def key_bytes(certificate: x509.Certificate) -> bytes:
    fields = fields_of(certificate.tbs_certificate_bytes)
    return fields[5 if fields[0].letter == "I" else 6].encoded


def _read_key_info(data: bytes, algorithm: Field, key: bytes, *, private: bool) -> Found:
    name, *parameters = fields_of(algorithm.encoded)
    info = KeyInfo(dotted(name), parameters, key, private, data)
    found = first_answer(lambda readers: readers.key_info(info))
    return found or OtherAlgorithmError(lacking_name(info.identifier), private=private)


def _read_signed(data: bytes, signed: list[Field]) -> Found:
    if layout(signed) in ("ISS", "ISS?") and layout(fields_of(signed[2].encoded)) == "SB":
        return read_object(signed[2].encoded)
    if layout(signed).lstrip("I").startswith("SS?"):
        raise UnusableError("it is a revocation list, which holds no key. Bring the certificate")
    return checked(x509.load_der_x509_certificate(data))
