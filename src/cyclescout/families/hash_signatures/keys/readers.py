"""Reading public keys of LMS and HSS: bare, or in the SubjectPublicKeyInfo of RFC 9708."""

from cyclescout.explorer.keys.formats.fields import first_field
from cyclescout.explorer.keys.formats.found import Found, OtherAlgorithmError, refusing_invalid
from cyclescout.explorer.keys.formats.readers import KeyInfo, Readers
from cyclescout.explorer.keys.unusable import UnusableError
from cyclescout.families.hash_signatures.keys import HSS_KEY_BYTES, IDENTIFIER, MAX_LEVELS, LmsPublicKey

_ONE_LEVEL = (1).to_bytes(4)
# The further parameter sets of SP 800-208: the type codes of their trees, and the length of their hashes.
_FURTHER_SETS = {
    "LMS with SHA-256/192": (range(10, 15), 24),
    "LMS with SHAKE256": (range(15, 20), 32),
    "LMS with SHAKE256/192": (range(20, 25), 24),
}
_LACKING = {"1.3.6.1.5.5.7.6.34": "XMSS", "1.3.6.1.5.5.7.6.35": "XMSS^MT"} | {
    f"2.16.840.1.101.3.4.3.{number}": "SLH-DSA" for number in range(20, 32)
}


def _key(hss: bytes) -> Found:
    for name, (trees, hash_bytes) in _FURTHER_SETS.items():
        if int.from_bytes(hss[4:8]) in trees and len(hss) == HSS_KEY_BYTES - 32 + hash_bytes:
            return OtherAlgorithmError(name, instead="the SHA-256 parameter sets of RFC 8554")
    with refusing_invalid():
        return LmsPublicKey(hss=hss)


def _key_info(info: KeyInfo) -> "Found | None":
    if info.identifier != IDENTIFIER:
        return None
    if info.private:
        raise UnusableError("it is a private key of LMS, which is only verified. Bring the public key", private=True)
    # RFC 8708, which RFC 9708 replaced, was read as wrapping the key in an octet string.
    return _key(first_field(info.key).content if info.key.startswith(b"\4") else info.key)


def _bare(data: bytes) -> "Found | None":
    """It begins with three small numbers, or two for a lone tree."""
    hss = _ONE_LEVEL + data if len(data) in (HSS_KEY_BYTES - 4, HSS_KEY_BYTES - 12) else data
    levels, tree, one_time = (int.from_bytes(hss[start : start + 4]) for start in (0, 4, 8))
    is_key = len(hss) in (HSS_KEY_BYTES, HSS_KEY_BYTES - 8) and 1 <= levels <= MAX_LEVELS
    return _key(hss) if is_key and 5 <= tree <= 24 and 1 <= one_time <= 16 else None


READERS = Readers(_key_info, bare=_bare, lacking=_LACKING)
