"""How a family's keys are read: `READERS` in its module `keys.readers`, which is imported only when a file is read.

The containers are opened here. Each function is given what one holds, and returns None for another family's key.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from cyclescout.explorer.keys.formats.fields import Field
from cyclescout.explorer.keys.formats.found import Found
from cyclescout.explorer.keys.kinds import Key
from cyclescout.explorer.registry import FAMILIES


@dataclass(frozen=True, slots=True, repr=False)
class KeyInfo:
    """PKCS #8 or SubjectPublicKeyInfo. The keys of SSH and PKCS #12 arrive as these too."""

    identifier: str
    parameters: list[Field]
    key: bytes
    private: bool
    encoded: bytes


@dataclass(frozen=True)
class Readers:
    key_info: Callable[[KeyInfo], "Found | None"]
    sequence: Callable[[bytes, str], "Found | None"] = lambda *_: None
    """Any other DER, with its PEM label, which may be wrong."""
    web_key: Callable[[dict[str, str]], "Found | None"] = lambda _: None
    """The members of a JSON Web Key."""
    putty: Callable[[Key, list[bytes]], "Found | None"] = lambda *_: None
    """A public key, and the strings of its private part."""
    labelled: Callable[[str], Iterable[Found]] = lambda _: ()
    """Text, in which arrays and escaped strings have become hexadecimal."""
    bare: Callable[[bytes], "Found | None"] = lambda _: None
    """Bytes without a container, tried when nothing else is found."""
    lacking: Mapping[str, str] = field(default_factory=dict)
    """The names of related algorithms that it lacks, by their object identifiers, or their names in SSH and JWK."""


def all_readers() -> list[Readers]:
    modules = (family.module("keys.readers") for family in FAMILIES if family.module("keys"))
    return [module.READERS for module in modules if module]


def first_answer(ask: Callable[[Readers], "Found | None"]) -> "Found | None":
    return next(filter(None, map(ask, all_readers())), None)


def lacking_names() -> dict[str, str]:
    return {identifier: name for readers in all_readers() for identifier, name in readers.lacking.items()}


def lacking_name(identifier: str) -> str:
    return lacking_names().get(identifier, f"of the algorithm {identifier[:60]}")
