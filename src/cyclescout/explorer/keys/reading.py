"""Reading the keys and chains that users bring. `cryptography` is imported only when one is read.

`source` names the input in errors, which never quote it.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclescout.common.documents import MAX_DOCUMENT_BYTES, read_limited
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys.chain import MAX_OBJECTS, Chain
from cyclescout.explorer.keys.kinds import Key, PrivateKey, key_kinds
from cyclescout.explorer.keys.own import KeySet
from cyclescout.explorer.keys.unusable import UnusableError

if TYPE_CHECKING:
    from cyclescout.explorer.keys.choice import Chosen

MAX_KEY_BYTES = MAX_DOCUMENT_BYTES
_LONGEST_NAME_SHOWN = 250


@dataclass(frozen=True, slots=True)
class KeyReading:
    key: Key
    private: bool
    """Whether the input held a private key."""
    alike: int
    """How many different keys it held that would give the same figures. `key` is the first."""
    beside: tuple[Key, ...] = ()
    """Those of other kinds."""

    @property
    def group(self) -> Key | None:
        return next((key for key in self.beside if key.is_group), None)


def inspect_key(content: bytes | str, source: str = "Key") -> KeyReading:
    main, *others = _choose(content, source)
    return KeyReading(main.kept, main.private, main.alike, tuple(other.kept for other in others))


def read_keys(files: Sequence[tuple[bytes | str, str]]) -> Key | KeySet | None:
    """Read files, each a content and its source, that hold at most one key of each kind between them."""
    choices = [(_choose(content, source), source) for content, source in files]
    keys = []
    for kind in key_kinds() if files else ():
        offers = [(chosen, source) for held, source in choices for chosen in held if chosen.kept.kind == kind.name]
        # A private key goes first, so that it takes the place of its own certificate.
        offers.sort(key=lambda offer: not offer[0].private)
        if rivals := [source for chosen, source in offers if not chosen.may_match(offers[0][0])]:
            clash = f"{offers[0][1]} and {rivals[0]} hold different {kind.title}"
            if offers[0][0].kept.is_group:
                raise InputError(f"{clash} groups. Give only one.")
            raise InputError(f"{clash} keys. Give only your own, and the other party's as the chain.")
        keys += [chosen.kept for chosen, _ in offers[:1]]
    if len(keys) > 1:
        return KeySet(keys=tuple(keys), in_one_file=all(len(held) == len(keys) for held, _ in choices))
    return keys[0] if keys else None


def read_key(content: bytes | str, source: str = "Key") -> Key:
    """Read a key, certificate or group. A private key comes back as its shape."""
    return inspect_key(content, source).key


def read_real_key(content: bytes | str, source: str = "Key") -> Key | PrivateKey:
    """Like `read_key`, but keep a private key's secrets, to compute with them in memory."""
    return _real_keys(content, source)[0]


def read_private_keys(files: Sequence[tuple[bytes | str, str]]) -> list[PrivateKey]:
    return [key for file in files for key in _real_keys(*file) if isinstance(key, PrivateKey)]


def read_chain(content: bytes | str, source: str = "Chain") -> Chain:
    """Read certificates, in any order. Any keys that come with them are ignored."""
    return read_chain_files([(content, source)])


def read_chain_files(files: Sequence[tuple[bytes | str, str]]) -> Chain:
    """Read one chain from files, each a content and its source."""
    from cyclescout.explorer.keys.certificates import build_chain
    from cyclescout.explorer.keys.choice import choose_certificates

    certificates = []
    for content, source in files:
        with _blaming(source):
            certificates += choose_certificates(_within_limit(content))
    with _blaming(" and ".join(source for _, source in files)):
        if len(certificates) > MAX_OBJECTS:
            raise UnusableError(f"they hold more than the limit of {MAX_OBJECTS} certificates. Bring only one chain")
        return build_chain(certificates)


def read_key_file(path: Path) -> bytes:
    """Fetch the content for the readers above, without echoing a key that was given in place of a file's name."""
    name = str(path)
    if (len(name) > _LONGEST_NAME_SHOWN or "\n" in name or "-BEGIN" in name) and not os.access(path, os.F_OK):
        raise InputError("Expected the name of a file, but this looks like its content. Save it to a file first.")
    return read_limited(path, MAX_KEY_BYTES)


def _real_keys(content: bytes | str, source: str) -> list[Key | PrivateKey]:
    held = _choose(content, source)
    if held[0].alike > 1:
        raise InputError(f"{source}: it holds {held[0].alike} different keys. Bring only the one to compute with.")
    return [chosen.real for chosen in held]


def _choose(content: bytes | str, source: str) -> list["Chosen"]:
    from cyclescout.explorer.keys.choice import choose_keys

    with _blaming(source):
        return choose_keys(_within_limit(content))


def _within_limit(content: bytes | str) -> bytes:
    data = content[: MAX_KEY_BYTES + 1].encode(errors="replace") if isinstance(content, str) else content
    if len(data) > MAX_KEY_BYTES:
        raise UnusableError(f"it is larger than the limit of {MAX_KEY_BYTES:,} bytes. Bring only the key")
    return data


@contextmanager
def _blaming(source: str) -> Iterator[None]:
    try:
        yield
    except UnusableError as error:
        raise InputError(f"{source}: {error}. Or give only the size: --bits will do instead.") from None
