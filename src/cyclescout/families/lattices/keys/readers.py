"""Reading keys of ML-KEM and ML-DSA. `cryptography` takes neither ML-KEM-512 nor a key without its seed."""

from hashlib import sha3_256

from cyclescout.explorer.keys.formats.fields import fields_of, first_field
from cyclescout.explorer.keys.formats.found import DamagedError, Found, refusing_invalid
from cyclescout.explorer.keys.formats.readers import KeyInfo, Readers
from cyclescout.explorer.keys.formats.records import member_bytes
from cyclescout.explorer.keys.named import NamedPrivateKey, NamedPublicKey, NamedSet
from cyclescout.families.lattices.dsa.parameters import DSA_SETS
from cyclescout.families.lattices.kem.parameters import KEM_SETS
from cyclescout.families.lattices.keys import ML_DSA, ML_KEM

_SETS = ML_KEM | ML_DSA
_EXPANDED_BYTES = {scheme.name: scheme.private_bytes for scheme in (KEM_SETS | DSA_SETS).values()}
# Text and padding have far fewer, and even 800 random bytes have about 245.
_LEAST_BYTE_VALUES = 200


def _key_info(info: KeyInfo) -> "Found | None":
    if not (named := _SETS.get(info.identifier)):
        return None
    if not info.private:
        return _public(named, info.key)
    if len(info.key) == named.secret_bytes:
        return _private(named, info.key)
    # A seed, an expanded key, or a sequence of both.
    choice = first_field(info.key)
    return _private(named, *(part.content for part in (fields_of(info.key) if choice.letter == "S" else [choice])))


def _public(named: NamedSet, encoded: bytes) -> NamedPublicKey:
    with refusing_invalid():
        return NamedPublicKey(parameter_set=named.name, encoded=encoded)


def _private(named: NamedSet, *parts: bytes) -> NamedPrivateKey:
    seed, expanded = named.secret_bytes, _EXPANDED_BYTES[named.name]
    if list(map(len, parts)) not in ([seed], [expanded], [seed, expanded]):
        raise DamagedError
    public = None
    if named in ML_KEM.values() and len(parts[-1]) == expanded:
        # FIPS 203, 7.3: it ends with the public key, that key's hash, and 32 bytes more.
        public = parts[-1][-64 - named.public_bytes : -64]
        if sha3_256(public).digest() != parts[-1][-64:-32]:
            raise DamagedError
    return NamedPrivateKey(named.name, parts[0], public)


def _web_key(record: dict[str, str]) -> "Found | None":
    named = next((named for named in _SETS.values() if named.title == record.get("alg")), None)
    if record["kty"] != "AKP" or not named:
        return None
    if "priv" in record:
        return _private(named, member_bytes(record, "priv"))
    return _public(named, member_bytes(record, "pub"))


def _bare(data: bytes) -> "Found | None":
    """A public key, known by its length."""
    for named in _SETS.values():
        if len(data) == named.public_bytes and len(set(data)) >= _LEAST_BYTE_VALUES and named.is_valid(data):
            return _public(named, data)
    return None


READERS = Readers(_key_info, web_key=_web_key, bare=_bare)
