"""Reading the keys and chains that users bring. `cryptography` is imported only when one is read.

`source` names the input in errors, which never quote it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cyclescout.common.documents import MAX_DOCUMENT_BYTES, read_limited
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys.chain import Chain
from cyclescout.explorer.keys.dh import DhGroup
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.rsa import RsaKeyShape, RsaPrivateKey, RsaPublicKey

MAX_KEY_BYTES = MAX_DOCUMENT_BYTES
_LONGEST_NAME_SHOWN = 250

Key = RsaPublicKey | RsaKeyShape | DhGroup
"""What may be echoed, queued and stored. Each has `kind` and `bits`."""


@dataclass(frozen=True, slots=True)
class KeyReading:
    key: Key
    private: bool
    """Whether the input held a private key. Of a Diffie-Hellman one, only the group is kept."""
    alike: int
    """How many different keys of this size and exponent it held. `key` is the first."""


def inspect_key(content: bytes | str, source: str = "Key") -> KeyReading:
    from cyclescout.explorer.keys.choice import choose_key

    with _blaming(source):
        key, private, alike = choose_key(_within_limit(content))
    return KeyReading(key.shape if isinstance(key, RsaPrivateKey) else key, private, alike)


def read_key(content: bytes | str, source: str = "Key") -> Key:
    """Read a key, certificate or group. A private key comes back as its shape."""
    return inspect_key(content, source).key


def read_real_key(content: bytes | str, source: str = "Key") -> RsaPrivateKey | RsaPublicKey | DhGroup:
    """Like `read_key`, but keep an RSA private key's secrets, to compute with them in memory."""
    from cyclescout.explorer.keys.choice import choose_key

    with _blaming(source):
        key, _, alike = choose_key(_within_limit(content))
        if alike > 1:
            raise UnusableError(f"it holds {alike} different keys. Bring only the one to compute with")
    return key


def read_chain(content: bytes | str, source: str = "Chain") -> Chain:
    """Read certificates, in any order. Any keys that come with them are ignored."""
    from cyclescout.explorer.keys.certificates import build_chain
    from cyclescout.explorer.keys.choice import choose_certificates

    with _blaming(source):
        return build_chain(choose_certificates(_within_limit(content)))


def read_key_file(path: Path) -> bytes:
    """Fetch the content for the readers above, without echoing a key that was given in place of a file's name."""
    name = str(path)
    if (len(name) > _LONGEST_NAME_SHOWN or "\n" in name or "-BEGIN" in name) and not os.access(path, os.F_OK):
        raise InputError("Expected the name of a file, but this looks like its content. Save it to a file first.")
    return read_limited(path, MAX_KEY_BYTES)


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
        raise InputError(f"{source}: {error}.") from None
