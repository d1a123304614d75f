"""Putting certificates in order. Dates, names of hosts and trust are not checked: they do not change the cost."""

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.hashes import HashAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding
from cryptography.x509 import Certificate

from cyclescout.explorer.keys.chain import Chain, ChainLink
from cyclescout.explorer.keys.formats.der import key_bytes, read_object
from cyclescout.explorer.keys.formats.found import OtherAlgorithmError, attempt, refusing_invalid
from cyclescout.explorer.keys.formats.readers import lacking_name
from cyclescout.explorer.keys.kinds import Key, key_kinds
from cyclescout.explorer.keys.unusable import UnusableError

_LONGEST_NAME = 120


def build_chain(certificates: list[Certificate]) -> Chain:
    leaf, *rivals = leaves(certificates)
    if rivals:
        names = "; ".join(sorted(_name(one.subject) for one in (leaf, *rivals)))
        raise UnusableError(f"its certificates do not form one chain: they end in {names}. Bring one leaf's chain")
    path, links = [leaf], []
    while not _issued(subject := path[-1], subject):
        issuers = [one for one in certificates if _issued(one, subject)]
        # Where a root is also cross-signed, a client stops at its self-signed form.
        issuers.sort(key=lambda one: (not _issued(one, one), one.public_bytes(Encoding.DER)))
        links.append(_link(subject, issuers[0] if issuers else None))
        if not issuers or issuers[0] in path:
            break
        path.append(issuers[0])
    algorithm, key = _key(leaf)
    if key is None and not any(link.bits for link in links):
        raise OtherAlgorithmError(algorithm)
    holders = {_holder(one) for one in path}
    unused = sorted({_name(one.subject) for one in certificates if _holder(one) not in holders})
    return Chain(
        subject=_name(leaf.subject),
        algorithm=algorithm,
        key=key,
        links=tuple(links),
        unused=tuple(unused),
        certificate_bytes=len(leaf.public_bytes(Encoding.DER)),
    )


def leaves(certificates: list[Certificate]) -> list[Certificate]:
    """Return those that issued no other, leaving out stray authorities if there is anything else."""
    ends = {
        _holder(one): one
        for one in certificates
        if not any(_holder(other) != _holder(one) and _issued(one, other) for other in certificates)
    }
    if not ends:
        raise UnusableError("its certificates only sign one another. Bring the leaf's certificate too")
    return [one for one in ends.values() if not _is_authority(one)] or list(ends.values())


def _link(subject: Certificate, issuer: Certificate | None) -> ChainLink:
    identifier = subject.signature_algorithm_oid.dotted_string
    schemes = (
        (kind, scheme)
        for kind in key_kinds()
        for start, scheme in kind.signatures.items()
        if f"{identifier}.".startswith(f"{start}.")
    )
    kind, scheme = next(schemes, (None, None))
    algorithm, key, assumed_bits = kind.title if kind else lacking_name(identifier), None, None
    if issuer:
        algorithm, key = _key(issuer)
    elif kind:
        assumed_bits = kind.signer_bits(len(subject.signature))
    hashing = attempt(lambda: subject.signature_hash_algorithm)
    with refusing_invalid(f"in the key of {_name(subject.issuer)}, "):
        return ChainLink(
            subject=_name(subject.subject),
            issuer=_name(subject.issuer),
            algorithm=algorithm,
            key=key,
            assumed_bits=assumed_bits,
            scheme=scheme,
            hash=hashing.name if isinstance(hashing, HashAlgorithm) else None,
            signed_bytes=len(subject.tbs_certificate_bytes),
            signature_bytes=len(subject.signature),
            certificate_bytes=len(subject.public_bytes(Encoding.DER)),
        )


def _key(certificate: Certificate) -> tuple[str, Key | None]:
    key = attempt(read_object, key_bytes(certificate))
    if isinstance(key, OtherAlgorithmError):
        return key.algorithm, None
    if not isinstance(key, Key):
        raise UnusableError(f"in the certificate of {_name(certificate.subject)}, {key}")
    return next(kind.title for kind in key_kinds() if kind.name == key.kind), None if key.is_group else key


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
    return "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_NAME]).strip() or "(no name)"
