"""DER objects, told apart by their structure, since labels and file names are often wrong.

Keys go through `cryptography`'s ASN.1 decoder rather than its key loaders. Those give one message for every kind of
invalid key, test a key before its size can be checked, and drop a Diffie-Hellman group's private length.
"""

import re
import warnings
from collections.abc import Iterator

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.asn1 import TLV, decode_der, encode_der
from cryptography.hazmat.primitives.serialization import pkcs7
from gmpy2 import is_prime

from cyclescout.explorer.keys.dh import DhGroup
from cyclescout.explorer.keys.formats.found import (
    ELLIPTIC,
    DamagedError,
    DhPrivateKey,
    EncryptedError,
    Found,
    MultiPrimeError,
    OtherAlgorithmError,
    check_size,
    dh_group,
    rsa_key,
    rsa_public,
)
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS
from cyclescout.explorer.keys.rsa import RsaPublicKey

# BER, and serial numbers of zero, are common in real files and do not change a key.
warnings.filterwarnings("ignore", "Parsed a serial number|PKCS#", module=r"cyclescout\.explorer\.keys\.")

_PKCS3 = "1.2.840.113549.1.3.1"
_X942 = "1.2.840.10046.2.1"
# Keys and signatures, by the start of their object identifier.
_ALGORITHMS = {
    "RSA": ("1.2.840.113549.1.1", "1.3.14.3.2.29", "2.5.8.1.1", *(f"2.16.840.1.101.3.4.3.{n}" for n in range(13, 17))),
    ELLIPTIC: ("1.2.840.10045", "1.3.132", "1.2.156.10197.1", *(f"1.3.101.{n}" for n in range(110, 114))),
    "DSA": ("1.2.840.10040.4", "2.16.840.1.101.3.4.3.1", "2.16.840.1.101.3.4.3.2"),
}
_TAG_LETTERS = {0x02: "I", 0x03: "B", 0x04: "O", 0x06: "D", 0x30: "S"}
_START = re.compile(rb"\x30(?:[\x10-\x80]|\x81.|\x82..|\x83...)[\x02\x06\x30]", re.DOTALL)
_PADDING = b"\0\xff\r\n \x1a"


def is_der(data: bytes) -> bool:
    # Text can begin with the same bytes ("000"), but has no tag of an integer or identifier after them.
    return bool(_START.match(data) and re.search(rb"[\x02\x06]", data[:32]))


def split_objects(data: bytes) -> Iterator[bytes]:
    """Cut objects that were saved back to back, and drop what an editor or erased flash left after them."""
    while data.strip(_PADDING):
        header = data[:2].ljust(2, b"\0")
        extra = max(header[1] - 0x80, 0)
        length = 2 + extra + (int.from_bytes(data[2 : 2 + extra]) if extra else header[1])
        end = len(data) if header[1] == 0x80 else length
        yield data[:end]
        data = data[end:]


def fields_of(sequence: bytes | TLV) -> list[TLV]:
    return decode_der(list[TLV], sequence if isinstance(sequence, bytes) else encode_der(sequence))


def layout(fields: list[TLV]) -> str:
    """Spell the fields' types: Integer, Bit string, Octet string, iDentifier, Sequence, or ? for any other."""
    return "".join(_TAG_LETTERS.get(field.tag_bytes[0], "?") for field in fields)


def number(field: TLV) -> int:
    # Unsigned: some encoders leave out the zero byte that keeps a modulus positive.
    return int.from_bytes(field.data)


def read_object(data: bytes, label: str = "") -> Found:
    fields = fields_of(data)
    match layout(fields):
        case "II" | "III" | "IIII" | "IIIS" | "IIIIS":
            return _read_numbers([number(field) for field in fields if layout([field]) == "I"], label)
        case "IIIIIIIII":
            return rsa_key(*map(number, fields[1:6]))
        case "IIIIIIIIIS":
            raise MultiPrimeError
        case "IIIIII":
            raise OtherAlgorithmError("DSA", private=True)
        case "IO" | "IO?" | "IO??":
            raise OtherAlgorithmError(ELLIPTIC, private=True)
        case "ISO" | "ISO?" | "ISO??":
            return read_private_info(fields)
        case "SO":
            raise EncryptedError
        case "SB":
            return _read_public_info(fields)
        case "SSB":
            return _read_signed(data, fields_of(fields[0]))
    raise DamagedError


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


def certificate_key(certificate: x509.Certificate) -> RsaPublicKey | DhGroup:
    try:
        return _read_public_info(fields_of(_key_field(certificate)))
    except (ValueError, LookupError):
        raise DamagedError from None


def key_bytes(certificate: x509.Certificate) -> bytes:
    return bytes(_key_field(certificate).data)


def algorithm_name(identifier: x509.ObjectIdentifier) -> str:
    for name, starts in _ALGORITHMS.items():
        if any(f"{identifier.dotted_string}.".startswith(f"{start}.") for start in starts):
            return name
    return f"of the algorithm {identifier.dotted_string[:60]}"


def read_private_info(fields: list[TLV]) -> Found:
    """PKCS #8."""
    if group := _group_or_rsa(fields[1], private=True):
        return DhPrivateKey(group)
    inner = bytes(fields[2].data)
    if not layout(fields_of(inner)).startswith("I" * 9):
        raise DamagedError
    return read_object(inner)


def _read_public_info(fields: list[TLV]) -> RsaPublicKey | DhGroup:
    """SubjectPublicKeyInfo."""
    if group := _group_or_rsa(fields[0], private=False):
        return group
    n, e = map(number, fields_of(bytes(fields[1].data)[1:]))
    return rsa_public(n, e)


def _group_or_rsa(algorithm: TLV, *, private: bool) -> DhGroup | None:
    """Return a Diffie-Hellman key's group, or None for RSA; refuse any other algorithm."""
    fields = fields_of(algorithm)
    identifier = fields[0].parse(x509.ObjectIdentifier)
    if identifier.dotted_string in (_PKCS3, _X942):
        return _read_group([number(field) for field in fields_of(fields[1])[:3]])
    if (name := algorithm_name(identifier)) != "RSA":
        raise OtherAlgorithmError(name, private=private)
    return None


def _read_numbers(numbers: list[int], label: str) -> RsaPublicKey | DhGroup:
    """PKCS #1's (n, e) and PKCS #3's (p, g) are encoded alike; without a label, only a prime tells them apart."""
    first, second = numbers[:2]
    check_size(first.bit_length())
    if len(numbers) == 2 and "DH" not in label and not is_prime(first) and (second != 2 or "RSA" in label):
        return rsa_public(first, second)
    if len(numbers) == 3 and second > MAX_MODULUS_BITS and numbers[2] > second and (first - 1) % second == 0:
        raise OtherAlgorithmError("DSA")
    return _read_group(numbers)


def _read_group(numbers: list[int]) -> DhGroup:
    """The third number is a private length in PKCS #3, and the order in X9.42."""
    p, g, third = [*numbers, 0][:3]
    return dh_group(p, g, order=third) if third > MAX_MODULUS_BITS else dh_group(p, g, private_bits=third)


def _read_signed(data: bytes, signed: list[TLV]) -> Found:
    if layout(signed) in ("ISS", "ISS?") and layout(request_key := fields_of(signed[2])) == "SB":
        return _read_public_info(request_key)
    if layout(signed).lstrip("I").startswith("SS?"):
        raise UnusableError("it is a revocation list, which holds no key. Bring the certificate")
    return checked(x509.load_der_x509_certificate(data))


def _key_field(certificate: x509.Certificate) -> TLV:
    fields = fields_of(certificate.tbs_certificate_bytes)
    return fields[5 if layout(fields[:1]) == "I" else 6]
