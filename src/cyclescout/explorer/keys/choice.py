"""Which of the objects in a file the user means."""

from dataclasses import dataclass

from cryptography.x509 import Certificate

from cyclescout.explorer.keys.certificates import leaves
from cyclescout.explorer.keys.formats.der import key_bytes, read_object
from cyclescout.explorer.keys.formats.found import Found, OfPrivateKey, OtherAlgorithmError, attempt, is_fault
from cyclescout.explorer.keys.formats.search import search
from cyclescout.explorer.keys.kinds import Key, PrivateKey, key_kinds
from cyclescout.explorer.keys.unusable import UnusableError


@dataclass(frozen=True, slots=True)
class Chosen:
    real: Key | PrivateKey
    private: bool
    alike: int = 1
    """How many different keys there were that would give the same figures."""

    @property
    def kept(self) -> Key:
        return self.real.shape if isinstance(self.real, PrivateKey) else self.real

    @property
    def identity(self) -> object:
        """Equal for a private key and its public one."""
        return (self.real.public or self.real) if isinstance(self.real, PrivateKey) else self.real

    def may_match(self, other: "Chosen") -> bool:
        """A private key that does not hold its public one matches any of its parameter set."""
        if self.private != other.private and any(isinstance(key.identity, PrivateKey) for key in (self, other)):
            return self.kept.parameter_set == other.kept.parameter_set
        return self.identity == other.identity


def choose_keys(content: bytes) -> list[Chosen]:
    """One of each kind, with the main one first."""
    found = next(search(content))
    _raise_faults(found)
    groups = [Chosen(item, private=False) for item in found if isinstance(item, Key) and item.is_group]
    if len(set(groups)) > 1:
        raise UnusableError(f"it holds {len(set(groups))} different groups. Bring only the one to use")
    keys = _foremost(found) or groups
    if not keys:
        raise next(item for item in found if isinstance(item, OtherAlgorithmError))
    main, *others = filter(None, ([key for key in keys if key.kept.kind == kind.name] for kind in key_kinds()))
    chosen = [_first(main), *(alike[0] for alike in others)]
    return chosen + [group for group in groups[:1] if all(key.kept.kind != group.kept.kind for key in chosen)]


def _foremost(found: list[Found]) -> list[Chosen]:
    """Private keys go before public ones, and those before the leaves among certificates."""
    private = [item for item in found if isinstance(item, PrivateKey | OfPrivateKey)]
    if private:
        return [Chosen(item.key if isinstance(item, OfPrivateKey) else item, private=True) for item in private]
    if secret := [item for item in found if isinstance(item, OtherAlgorithmError) and item.private]:
        raise secret[0]
    public = [item for item in found if isinstance(item, Key) and not item.is_group]
    if not public and (certificates := [item for item in found if isinstance(item, Certificate)]):
        held = [attempt(read_object, key_bytes(leaf)) for leaf in leaves(certificates)]
        _raise_faults(held)
        if not (public := [item for item in held if isinstance(item, Key)]):
            raise next(item for item in held if isinstance(item, OtherAlgorithmError))
    return [Chosen(key, private=False) for key in public]


def choose_certificates(content: bytes) -> list[Certificate]:
    for found in search(content, required=False):
        certificates = [item for item in found if isinstance(item, Certificate)]
        # An encrypted key beside the certificates does not matter here; a container that hides them does.
        _raise_faults([item for item in found if not (isinstance(item, UnusableError) and item.private)])
        if certificates:
            return certificates
    raise UnusableError("it holds no certificate. Bring the other party's X.509 certificates, as PEM, DER or PKCS #7")


def _raise_faults(found: list[Found]) -> None:
    for item in found:
        if isinstance(item, UnusableError) and is_fault(item):
            raise item


def _first(keys: list[Chosen]) -> Chosen:
    distinct = {key.identity: key.kept for key in keys}.values()
    if len({key.cost_class for key in distinct}) > 1:
        sizes = ", ".join(str(key.bits) for key in distinct)
        raise UnusableError(f"it holds {len(distinct)} different keys, of {sizes} bits. Bring only the one to use")
    return Chosen(keys[0].real, keys[0].private, len(distinct))
