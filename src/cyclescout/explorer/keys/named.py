"""The forms of most kinds of key: the name of a parameter set, which fixes the cost, and a string of bytes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random
from typing import Self

from pydantic import model_validator

from cyclescout.explorer.keys.kinds import Key, KeyKind, KeyShape, PrivateKey, key_kinds
from cyclescout.explorer.keys.numbers import HexBytes


@dataclass(frozen=True)
class NamedSet:
    name: str
    title: str
    bits: int
    public_bytes: int
    secret_bytes: int
    signature_bytes: range = range(0)
    is_valid: Callable[[bytes], bool] = lambda _: True
    """Of a public key that has the right length."""
    public_of: Callable[[bytes], bytes | None] = lambda _: None


def named_kind(name: str, title: str, *sets: NamedSet, signatures: Mapping[str, str] | None = None) -> KeyKind:
    return KeyKind(
        name,
        title,
        (NamedPublicKey, NamedKeyShape),
        named_sets=sets,
        signatures=signatures or {},
        signer_bits=lambda length: next((named.bits for named in sets if length in named.signature_bytes), None),
        shape_of=lambda bits: next((NamedKeyShape(parameter_set=one.name) for one in sets if one.bits == bits), None),
    )


class _NamedKey(Key):
    parameter_set: str

    @property
    def named_set(self) -> NamedSet:
        return self._declared()[1]

    @property
    def kind(self) -> str:
        return self._declared()[0].name

    @property
    def bits(self) -> int:
        return self.named_set.bits

    @property
    def description(self) -> str:
        return f"{self.named_set.title} key"

    @model_validator(mode="after")
    def _is_declared(self) -> Self:
        self._declared()
        return self

    def _declared(self) -> tuple[KeyKind, NamedSet]:
        known = {named.name: (kind, named) for kind in key_kinds() for named in kind.named_sets}
        if self.parameter_set not in known:
            raise ValueError(f"parameter_set: expected one of {', '.join(known)}")
        return known[self.parameter_set]


class NamedPublicKey(_NamedKey):
    encoded: HexBytes
    """As TLS sends it."""

    def summary(self, *, private: bool) -> list[str]:
        return [f"{self.named_set.title} public key"]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.encoded) != self.named_set.public_bytes or not self.named_set.is_valid(self.encoded):
            raise ValueError(f"it is not a valid {self.named_set.title} public key. Bring a fresh copy")
        return self


class NamedPrivateKey(PrivateKey):
    __slots__ = ("parameter_set", "public", "secret")
    public: NamedPublicKey | None

    def __init__(self, parameter_set: str, secret: bytes, public: bytes | None = None) -> None:
        self.parameter_set, self.secret = parameter_set, secret
        encoded = public or self.shape.named_set.public_of(secret)
        self.public = NamedPublicKey(parameter_set=parameter_set, encoded=encoded) if encoded else None

    @property
    def shape(self) -> "NamedKeyShape":
        return NamedKeyShape(parameter_set=self.parameter_set)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NamedPrivateKey) and (self.shape, self.secret) == (other.shape, other.secret)

    def __hash__(self) -> int:
        return hash(self.parameter_set)


class NamedKeyShape(_NamedKey, KeyShape[NamedPrivateKey]):
    """A private key, of which only the parameter set is kept."""

    def summary(self, *, private: bool) -> list[str]:
        return [f"{self.named_set.title} private key", "Only its parameter set is kept."]

    def stand_in(self, seed: str) -> NamedPrivateKey:
        secret = Random(f"{self.parameter_set} {seed}").randbytes(self.named_set.secret_bytes)
        return NamedPrivateKey(self.parameter_set, secret)
