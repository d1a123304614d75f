"""Which of the objects in a file the user means."""

from cryptography.x509 import Certificate

from cyclescout.explorer.keys.certificates import leaves
from cyclescout.explorer.keys.dh import DhGroup
from cyclescout.explorer.keys.formats.der import certificate_key
from cyclescout.explorer.keys.formats.found import DhPrivateKey, Found, OtherAlgorithmError, attempt
from cyclescout.explorer.keys.formats.search import search
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.rsa import RsaPrivateKey, RsaPublicKey

RealKey = RsaPrivateKey | RsaPublicKey | DhGroup


def choose_key(content: bytes) -> tuple[RealKey, bool, int]:
    """Return the key, whether it was private, and how many keys like it there were.

    A private key goes before a public one, that before the leaf among certificates, and that before parameters.
    """
    found = next(search(content))
    _raise_faults(found)
    others = [each for each in found if isinstance(each, OtherAlgorithmError)]
    private: list[RealKey] = [each for each in found if isinstance(each, RsaPrivateKey)]
    if private := private or [each.group for each in found if isinstance(each, DhPrivateKey)]:
        return _first(private, private=True)
    if secret := [each for each in others if each.private]:
        raise secret[0]
    if public := [each for each in found if isinstance(each, RsaPublicKey)]:
        return _first([*public])
    if certificates := [each for each in found if isinstance(each, Certificate)]:
        found = [attempt(certificate_key, leaf) for leaf in leaves(certificates)]
        _raise_faults(found)
        others = [each for each in found if isinstance(each, OtherAlgorithmError)]
    if usable := [each for each in found if isinstance(each, RsaPublicKey | DhGroup)]:
        return _first([*usable])
    raise others[0]


def choose_certificates(content: bytes) -> list[Certificate]:
    for found in search(content, required=False):
        certificates = [each for each in found if isinstance(each, Certificate)]
        # An encrypted key beside the certificates does not matter here; a container that hides them does.
        _raise_faults([each for each in found if not (isinstance(each, UnusableError) and each.private)])
        if certificates:
            return certificates
    raise UnusableError("it holds no certificate. Bring the other party's X.509 certificates, as PEM, DER or PKCS #7")


def _raise_faults(found: list[Found]) -> None:
    for each in found:
        if isinstance(each, UnusableError) and not isinstance(each, OtherAlgorithmError):
            raise each


def _first(keys: list[RealKey], *, private: bool = False) -> tuple[RealKey, bool, int]:
    distinct = {key.public if isinstance(key, RsaPrivateKey) else key: key for key in keys}
    if len({_cost(key) for key in distinct.values()}) > 1:
        sizes = ", ".join(str(key.bits) for key in distinct)
        raise UnusableError(f"it holds {len(distinct)} different keys, of {sizes} bits. Bring only the one to use")
    return keys[0], private, len(distinct)


def _cost(key: RealKey) -> object:
    """Return what two keys have in common when either would give the same figures."""
    if isinstance(key, RsaPublicKey):
        return key.bits, key.exponent
    return key.shape if isinstance(key, RsaPrivateKey) else key
