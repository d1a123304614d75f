"""Putting certificates in order. Dates, names of hosts and trust are not checked: they do not change the cost."""

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import Certificate

from cyclescout.explorer.keys.chain import Chain, ChainLink
from cyclescout.explorer.keys.formats.der import algorithm_name, certificate_key, key_bytes
from cyclescout.explorer.keys.formats.found import OtherAlgorithmError, check_size
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.rsa import RsaPublicKey

_LONGEST_NAME = 120


def build_chain(certificates: list[Certificate]) -> Chain:
    leaf, *rivals = leaves(certificates)
    if rivals:
        names = "; ".join(sorted(_name(each.subject) for each in (leaf, *rivals)))
        raise UnusableError(f"its certificates do not form one chain: they end in {names}. Bring one leaf's chain")
    path, links = [leaf], []
    while not _issued(subject := path[-1], subject):
        issuers = [each for each in certificates if _issued(each, subject)]
        # Where a root is also cross-signed, a client stops at its self-signed form.
        issuers.sort(key=lambda each: (not _issued(each, each), each.public_bytes(Encoding.DER)))
        links.append(_link(subject, issuers[0] if issuers else None))
        if not issuers or issuers[0] in path:
            break
        path.append(issuers[0])
    algorithm, key = _key(leaf)
    if key is None and not any(link.bits for link in links):
        raise OtherAlgorithmError(algorithm)
    holders = {_holder(each) for each in path}
    unused = sorted({_name(each.subject) for each in certificates if _holder(each) not in holders})
    return Chain(subject=_name(leaf.subject), algorithm=algorithm, key=key, links=tuple(links), unused=tuple(unused))


def leaves(certificates: list[Certificate]) -> list[Certificate]:
    """Return those that issued no other, leaving out stray authorities if there is anything else."""
    ends = {
        _holder(each): each
        for each in certificates
        if not any(_holder(other) != _holder(each) and _issued(each, other) for other in certificates)
    }
    if not ends:
        raise UnusableError("its certificates only sign one another. Bring the leaf's certificate too")
    return [each for each in ends.values() if not _is_authority(each)] or list(ends.values())


def _link(subject: Certificate, issuer: Certificate | None) -> ChainLink:
    key, assumed_bits = None, None
    if issuer:
        algorithm, key = _key(issuer)
    elif (algorithm := algorithm_name(subject.signature_algorithm_oid)) == "RSA":
        assumed_bits = 8 * len(subject.signature)
        try:
            check_size(assumed_bits)
        except UnusableError as error:
            raise UnusableError(f"in the key of {_name(subject.issuer)}, {error}") from None
    names = _name(subject.subject), _name(subject.issuer)
    return ChainLink(subject=names[0], issuer=names[1], algorithm=algorithm, key=key, assumed_bits=assumed_bits)


def _key(certificate: Certificate) -> tuple[str, RsaPublicKey | None]:
    try:
        key = certificate_key(certificate)
    except OtherAlgorithmError as error:
        return error.algorithm, None
    except UnusableError as error:
        raise UnusableError(f"in the certificate of {_name(certificate.subject)}, {error}") from None
    return ("RSA", key) if isinstance(key, RsaPublicKey) else ("Diffie-Hellman", None)


def _issued(issuer: Certificate, subject: Certificate) -> bool:
    if issuer.subject != subject.issuer:
        return False
    try:
        subject.verify_directly_issued_by(issuer)
    except InvalidSignature:
        return False
    except (ValueError, TypeError, UnsupportedAlgorithm):
        # The library will not try this signature (SHA-1, say), so the names have to do.
        return True
    return True


def _holder(certificate: Certificate) -> tuple[x509.Name, bytes]:
    """Return what renewed and cross-signed forms of a certificate have in common."""
    return certificate.subject, key_bytes(certificate)


def _is_authority(certificate: Certificate) -> bool:
    try:
        return certificate.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    except (x509.ExtensionNotFound, x509.DuplicateExtension, x509.UnsupportedGeneralNameType, ValueError, TypeError):
        return False


def _name(name: x509.Name) -> str:
    common = name.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    text = str(common[-1].value) if common else name.rfc4514_string()
    return "".join(each if each.isprintable() else "?" for each in text[:_LONGEST_NAME]).strip() or "(no name)"
