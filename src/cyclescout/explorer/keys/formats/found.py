"""What a search can find. No message here holds a key's digits."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

from cryptography.exceptions import InternalError, UnsupportedAlgorithm
from cryptography.x509 import Certificate, InvalidVersion
from pydantic import ValidationError

from cyclescout.explorer.keys.kinds import Key, PrivateKey, key_kinds
from cyclescout.explorer.keys.unusable import UnusableError


class DamagedError(UnusableError):
    def __init__(self) -> None:
        super().__init__("it is truncated or damaged. Copy it again, whole, or bring the original file")


class EncryptedError(UnusableError):
    def __init__(self, command: str = "openssl pkey -in FILE -pubout", *, private: bool = True) -> None:
        advice = f"Bring an unencrypted copy, or only the public part: {command}"
        super().__init__(f"it is encrypted, and no passphrase is ever asked for. {advice}", private=private)


class OtherAlgorithmError(UnusableError):
    def __init__(self, algorithm: str, *, private: bool = False, instead: str = "") -> None:
        instead = instead or ", ".join(kind.title for kind in key_kinds())
        super().__init__(f"its key is {algorithm}, which is not modelled. Bring one of: {instead}", private=private)
        self.algorithm = algorithm


@dataclass(frozen=True, slots=True)
class OfPrivateKey:
    """The public part of a private key whose secret is never read."""

    key: Key


Found: TypeAlias = "Key | PrivateKey | OfPrivateKey | Certificate | UnusableError"
Result = TypeVar("Result")


def is_fault(found: object) -> bool:
    """A key of another algorithm is intact, and may stand beside the one that matters."""
    return isinstance(found, UnusableError) and not isinstance(found, OtherAlgorithmError)


def attempt(read: Callable[..., Result], *arguments: object) -> Result | UnusableError:
    """Turn a failure into a finding, since another object in the same file may be the one that matters."""
    try:
        return read(*arguments)
    except UnusableError as error:
        return error
    except (ValueError, LookupError, InvalidVersion, InternalError, UnsupportedAlgorithm):
        # A parser's own message may quote the input.
        return DamagedError()


@contextmanager
def refusing_invalid(place: str = "") -> Iterator[None]:
    """Pass on why a key's own checks refuse it."""
    try:
        yield
    except ValidationError as error:
        raise UnusableError(place + error.errors()[0]["msg"].removeprefix("Value error, ")) from None
