"""Reading RSA keys and groups.

Their integers are read here, since `cryptography` takes neither a minimal private key nor a group's private length,
and gives no cause when it refuses a key.
"""

import re

from gmpy2 import is_prime

from cyclescout.explorer.keys import Key
from cyclescout.explorer.keys.formats.fields import fields_of, integers, layout
from cyclescout.explorer.keys.formats.found import DamagedError, Found, OfPrivateKey, OtherAlgorithmError
from cyclescout.explorer.keys.formats.readers import KeyInfo, Readers
from cyclescout.explorer.keys.formats.records import member_bytes
from cyclescout.families.bignum.keys import MAX_MODULUS_BITS, DhGroup, RsaPublicKey
from cyclescout.families.bignum.keys.readers.checks import MultiPrimeError, check_size, dh_group, rsa_key
from cyclescout.families.bignum.keys.readers.labelled import labelled_keys

_RSA = ("1.2.840.113549.1.1.1", "1.2.840.113549.1.1.7", "1.2.840.113549.1.1.10", "2.5.8.1.1")
_DIFFIE_HELLMAN = ("1.2.840.113549.1.3.1", "1.2.840.10046.2.1")
_DSA = ("DSA", "ssh-dss", "1.2.840.10040.4.1", "1.2.840.10040.4.3", "2.16.840.1.101.3.4.3.1", "2.16.840.1.101.3.4.3.2")
_DSA_ORDER_BYTES = 20


def _key_info(info: KeyInfo) -> "Found | None":
    if info.identifier in _DIFFIE_HELLMAN:
        group = _group(integers(fields_of(info.parameters[0].encoded)))
        return OfPrivateKey(group) if info.private else group
    if info.identifier not in _RSA:
        return None
    if not re.fullmatch("I{6,9}S?" if info.private else "II", layout(fields_of(info.key))):
        raise DamagedError
    return _sequence(info.key, "RSA") or DamagedError()


def _sequence(data: bytes, label: str) -> "Found | None":
    numbers = integers(fields := fields_of(data))
    match layout(fields):
        case "II" | "III" | "IIII" | "IIIS" | "IIIIS":
            return _public_numbers(numbers, label)
        case "IIIIII" if len(fields[2].content) >= _DSA_ORDER_BYTES and numbers[1] != numbers[4] * numbers[5]:
            # A minimal RSA key has six numbers too, but a short exponent, and primes that make its modulus.
            raise OtherAlgorithmError("DSA", private=True)
        case "IIIIII" | "IIIIIII" | "IIIIIIII" | "IIIIIIIII":
            return rsa_key(*numbers[1:6])
        case "IIIIIIIIIS":
            raise MultiPrimeError
    return None


def _public_numbers(numbers: list[int], label: str) -> Found:
    """PKCS #1's (n, e) and PKCS #3's (p, g) are encoded alike; without a label, only a prime tells them apart."""
    first, second = numbers[:2]
    check_size(first.bit_length())
    if len(numbers) == 2 and "DH" not in label and not is_prime(first) and (second != 2 or "RSA" in label):
        return rsa_key(first, second)
    if len(numbers) == 3 and second > MAX_MODULUS_BITS and numbers[2] > second and (first - 1) % second == 0:
        raise OtherAlgorithmError("DSA")
    return _group(numbers)


def _group(numbers: list[int]) -> DhGroup:
    """The third number is a private length in PKCS #3, and the order in X9.42."""
    p, g, third = [*numbers, 0][:3]
    return dh_group(p, g, order=third) if third > MAX_MODULUS_BITS else dh_group(p, g, private_bits=third)


def _web_key(record: dict[str, str]) -> "Found | None":
    if record["kty"] != "RSA" or not (names := record.keys() & set("nedpq")):
        return None
    if "oth" in record:
        raise MultiPrimeError
    numbers = {name: int.from_bytes(member_bytes(record, name)) for name in names}
    return rsa_key(numbers.pop("n"), numbers.pop("e"), **numbers) if all(numbers.values()) else DamagedError()


def _putty(public: Key, strings: list[bytes]) -> "Found | None":
    if not isinstance(public, RsaPublicKey):
        return None
    d, p, q = map(int.from_bytes, strings[:3])
    return rsa_key(public.modulus, public.exponent, d, p, q)


READERS = Readers(_key_info, _sequence, _web_key, _putty, labelled_keys, lacking=dict.fromkeys(_DSA, "DSA"))
