"""Throwaway keys and certificates, written by `cryptography` or assembled byte by byte."""

import base64
import subprocess
import textwrap
from datetime import datetime
from functools import cache

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from cyclescout.explorer.keys import stand_in_key
from cyclescout.families.bignum.keys import RsaKeyShape, RsaPublicKey
from tests.support.packages import require


@cache
def rsa_key(seed="user", bits=1024, exponent=65537, prime_bits=None):
    shape = RsaKeyShape(bits=bits, exponent=exponent, prime_bits=prime_bits or (bits // 2, bits - bits // 2))
    key = stand_in_key(shape, seed)
    p, q, d = key.p, key.q, key.d
    public = rsa.RSAPublicNumbers(exponent, p * q)
    return rsa.RSAPrivateNumbers(p, q, d, d % (p - 1), d % (q - 1), pow(q, -1, p), public).private_key()


def ec_key(secret=7):
    return ec.derive_private_key(secret, ec.SECP256R1())


def public_of(key):
    numbers = key.public_key().public_numbers()
    return RsaPublicKey(modulus=numbers.n, exponent=numbers.e)


def private(key, encoding=Encoding.PEM, form=PrivateFormat.PKCS8, encryption=None):
    return key.private_bytes(encoding, form, encryption or NoEncryption())


def public(key, encoding=Encoding.PEM, form=PublicFormat.SubjectPublicKeyInfo):
    return key.public_key().public_bytes(encoding, form)


def name(common):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common)])


def certificate(subject, key, issuer=None, issuer_key=None, *, authority=False, **signing):
    dates = datetime(2001, 1, 1), datetime(2002, 1, 1)
    builder = x509.CertificateBuilder(name(issuer or subject), name(subject), key.public_key(), 5, *dates)
    builder = builder.add_extension(x509.BasicConstraints(authority, None), critical=True)
    return builder.sign(issuer_key or key, hashes.SHA256(), **signing)


def pem(*certificates):
    return b"".join(each.public_bytes(Encoding.PEM) for each in certificates)


def wrapped(data, width=64):
    return "\n".join(textwrap.wrap(base64.b64encode(data).decode(), width))


def armoured(label, data):
    return f"-----BEGIN {label}-----\n{wrapped(data)}\n-----END {label}-----\n".encode()


def big_endian(number):
    return number.to_bytes((number.bit_length() + 7) // 8)


def der(*fields, tag=0x30):
    """A sequence of integers and of fields that are already encoded."""
    content = b"".join(
        der(each.to_bytes(each.bit_length() // 8 + 1), tag=2) if isinstance(each, int) else each for each in fields
    )
    length = big_endian(len(content)) or b"\0"
    return bytes([tag]) + (length if len(content) < 128 else bytes([0x80 + len(length)]) + length) + content


def ssh_strings(*fields):
    parts = (each.to_bytes(each.bit_length() // 8 + 1) if isinstance(each, int) else each for each in fields)
    return b"".join(len(part).to_bytes(4) + part for part in parts)


def jwk(**numbers):
    encoded = {name: base64.urlsafe_b64encode(big_endian(n)).decode().rstrip("=") for name, n in numbers.items()}
    return {"kty": "RSA", **encoded}


def openssl(arguments, content=b""):
    command = [require("openssl"), *arguments.split()]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout
