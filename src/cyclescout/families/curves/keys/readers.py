"""Reading keys on curves. `cryptography` reads their DER."""

import re
from collections.abc import Iterator
from typing import Any

from asn1crypto.keys import NamedCurve
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    PublicFormat,
    load_der_private_key,
    load_der_public_key,
)

from cyclescout.explorer.keys import Key, PrivateKey
from cyclescout.explorer.keys.formats.fields import Field, fields_of, first_field, layout
from cyclescout.explorer.keys.formats.found import (
    DamagedError,
    Found,
    OtherAlgorithmError,
    attempt,
    is_fault,
    refusing_invalid,
)
from cyclescout.explorer.keys.formats.literals import DECLARATION, ELEMENTS, OPENING
from cyclescout.explorer.keys.formats.readers import KeyInfo, Readers
from cyclescout.explorer.keys.formats.records import member_bytes
from cyclescout.explorer.keys.named import NamedPrivateKey, NamedPublicKey, NamedSet
from cyclescout.explorer.keys.unusable import UnusableError
from cyclescout.families.curves.keys import ED25519, P256, P384, X25519

_SETS = (P256, P384, ED25519, X25519)
_WEIERSTRASS = {P256: ec.SECP256R1(), P384: ec.SECP384R1()}
_BY_NAME = {"prime256v1": P256, "secp256r1": P256, "secp384r1": P384} | {named.name: named for named in _SETS}
_EC_KEYS = ("1.2.840.10045.2.1", "1.3.132.1.12", "1.3.132.1.13")
_RFC_8410 = {"1.3.101.110": X25519, "1.3.101.112": ED25519}
_LACKING = {"1.3.101.111": "X448", "1.3.101.113": "Ed448", "ssh-ed448": "Ed448", "1.2.156.10197.1.501": "SM2"}

_VALUE = rf"{DECLARATION}{OPENING}({ELEMENTS}|(?:0x)?[0-9a-f]{{60,}}+\b)"
_PART = re.compile(rf"((?:priv|secret|seed|pub)[a-z_]{{,24}}?){_VALUE}", re.IGNORECASE)
_COORDINATES = re.compile(rf"x{_VALUE}(?s:.){{,200}}?y{_VALUE}", re.IGNORECASE)
_STATED_CURVE = re.compile(r"ASN1 OID: ([\w-]{1,24})|\b((?:ED|X)448) P")
_MENTIONED_CURVE = re.compile(r"(?i)(?:ed|x)25519|(?:secp|prime|(?<![a-z])p-?)(?:256|384)(?:[rv]1|(?![0-9k]))")


def _key(named: NamedSet, public: bytes | None, secret: bytes | None = None) -> Key | PrivateKey:
    """A point may be compressed."""
    if public and named in _WEIERSTRASS:
        try:
            point = ec.EllipticCurvePublicKey.from_encoded_point(_WEIERSTRASS[named], public)
        except ValueError:
            raise UnusableError(f"its point is not on {named.title}. Bring a fresh copy of the key") from None
        public = point.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    if secret is None:
        with refusing_invalid():
            return NamedPublicKey(parameter_set=named.name, encoded=public or b"")
    if named in _WEIERSTRASS:
        secret = secret.lstrip(b"\0").rjust(named.secret_bytes, b"\0")
    key = NamedPrivateKey(named.name, secret)
    if public and key.public and key.public.encoded != public:
        raise UnusableError("its private and public parts do not match. Bring a fresh copy of the key", private=True)
    return key


def _curve(name: str, *, private: bool) -> NamedSet:
    if named := _BY_NAME.get(name.lower().replace("-", "")):
        return named
    instead = ", ".join(named.title for named in _SETS)
    raise OtherAlgorithmError(f"elliptic-curve ({re.sub(r'[^ -~]', '', name[:24])})", private=private, instead=instead)


def _loaded(data: bytes, curve: Field, *, private: bool) -> Key | PrivateKey:
    """The curve is named, or given by its numbers."""
    if curve.letter == "D":
        _curve(NamedCurve.load(curve.encoded).native, private=private)
    try:
        key: Any = load_der_private_key(data, None) if private else load_der_public_key(data)
    except UnsupportedAlgorithm:
        _curve("unnamed", private=private)
    named = _curve(key.curve.name, private=private)
    if private:
        return _key(named, None, key.private_numbers().private_value.to_bytes(named.secret_bytes))
    return _key(named, key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def _key_info(info: KeyInfo) -> "Found | None":
    if info.identifier in _EC_KEYS:
        return _loaded(info.encoded, info.parameters[0], private=info.private)
    if not (named := _RFC_8410.get(info.identifier)):
        return None
    return _key(named, None, first_field(info.key).content) if info.private else _key(named, info.key)


def _sequence(data: bytes, _label: str) -> "Found | None":
    """SEC 1's private key, or the parameters that OpenSSL writes before it."""
    fields = fields_of(data)
    if layout(fields).startswith("ISSOI"):
        return OtherAlgorithmError("only the parameters of a curve")
    if layout(fields) not in ("IO", "IO?", "IO??"):
        return None
    if not fields[2:] or (curve := first_field(fields[2].content)).letter == "B":
        raise UnusableError("its private key does not name its curve. Bring it as PKCS #8", private=True)
    return _loaded(data, curve, private=True)


def _web_key(record: dict[str, str]) -> "Found | None":
    if record["kty"] not in ("EC", "OKP") or not record.keys() & {"x", "d"}:
        return None
    named = _curve(record["crv"], private="d" in record)
    public = member_bytes(record, "x")
    if named in _WEIERSTRASS:
        public = b"\4" + b"".join(member_bytes(record, name).rjust(named.secret_bytes, b"\0") for name in "xy")
    return _key(named, public, member_bytes(record, "d") if "d" in record else None)


def _putty(public: Key, strings: list[bytes]) -> "Found | None":
    if not isinstance(public, NamedPublicKey) or public.named_set not in _SETS:
        return None
    return _key(public.named_set, public.encoded, strings[0].ljust(32, b"\0") if public.kind != "ec" else strings[0])


def _labelled(text: str) -> Iterator[Found]:
    """The output of `openssl -text`, or constants: 32 bytes could be anything, so the text must name the curve."""
    parts = [(_bytes(value), bool(re.search("(?i)priv|secret|seed", name))) for name, value in _PART.findall(text)]
    stated = _STATED_CURVE.search(text)
    mentioned = {_BY_NAME.get(name.lower().replace("-", "")) for name in _MENTIONED_CURVE.findall(text)}
    if stated:
        yield from (attempt(_part, stated[1] or stated[2], data, is_secret) for data, is_secret in parts)
    elif parts and len(mentioned) == 1 and (named := mentioned.pop()):
        lengths = {named.secret_bytes, named.secret_bytes + 1, named.public_bytes - 1, named.public_bytes}
        # An array of any other length may be DER, which the reader of hexadecimal finds.
        yield from (attempt(_part, named.name, data, is_secret) for data, is_secret in parts if len(data) in lengths)
    else:
        yield from filter(None, (_bare(_bytes(x) + _bytes(y)) for x, y in _COORDINATES.findall(text)))


def _part(curve: str, data: bytes, is_secret: bool) -> Key | PrivateKey:
    named = _curve(curve, private=is_secret)
    if len(data) < named.secret_bytes:
        raise DamagedError
    if is_secret:
        return _key(named, None, data)
    return _key(named, b"\4" + data if named in _WEIERSTRASS and len(data) == named.public_bytes - 1 else data)


def _bytes(value: str) -> bytes:
    digits = re.sub(r"[\s:_]", "", value.lower().removeprefix("0x"))
    return bytes.fromhex(digits.zfill(len(digits) + len(digits) % 2))


def _bare(data: bytes) -> "Found | None":
    """A point, compressed or not, or its two coordinates. That it lies on the curve shows that it is one."""
    for named in _WEIERSTRASS:
        point = b"\4" + data if len(data) == named.public_bytes - 1 else data
        if len(point) in (named.public_bytes, 1 + named.secret_bytes) and not is_fault(
            key := attempt(_key, named, point)
        ):
            return key
    return None


READERS = Readers(_key_info, _sequence, _web_key, _putty, _labelled, _bare, _LACKING)
