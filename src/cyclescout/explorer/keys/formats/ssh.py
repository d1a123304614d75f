"""SSH keys: the public blob of RFC 4253, OpenSSH's private container and PuTTY's, all lists of counted strings."""

import re
from collections.abc import Iterator
from io import BytesIO

from cyclescout.explorer.keys.formats.base64_runs import decode_base64
from cyclescout.explorer.keys.formats.found import (
    ELLIPTIC,
    DamagedError,
    EncryptedError,
    Found,
    OtherAlgorithmError,
    attempt,
    rsa_key,
    rsa_public,
)

_PRIVATE_MAGIC = b"openssh-key-v1\0"
_PUBLIC_START = re.compile(rb"\0\0\0.(?:ssh-|ecdsa-|sk-|rsa-sha2)", re.DOTALL)
_PUTTY_PART = re.compile(r"(?:Public|Private)-Lines: \d+([A-Za-z0-9+/=\s]*?)(?=Private-|Key-Derivation)")


def is_ssh(data: bytes) -> bool:
    return data.startswith(_PRIVATE_MAGIC) or bool(_PUBLIC_START.match(data))


def read_ssh(data: bytes) -> Found:
    if data.startswith(_PRIVATE_MAGIC):
        return _read_openssh_private(BytesIO(data.removeprefix(_PRIVATE_MAGIC)))
    return rsa_public(*_read_public(data, private=False))


def putty_keys(text: str) -> Iterator[Found]:
    for key in text.split("PuTTY-User-Key-File-")[1:]:
        yield attempt(_read_putty, key)


def _read_putty(text: str) -> Found:
    public, *private = map(decode_base64, _PUTTY_PART.findall(text))
    n, e = _read_public(public, private=True)
    if not re.search(r"Encryption: none", text):
        raise EncryptedError("puttygen FILE -L")
    d, p, q = _numbers(BytesIO(private[0]), 3)
    return rsa_key(n, e, d, p, q)


def _read_openssh_private(stream: BytesIO) -> Found:
    cipher, _derivation, _options = (_string(stream) for _ in range(3))
    _key_count = stream.read(4)
    _read_public(_string(stream), private=True)
    if cipher != b"none":
        raise EncryptedError("ssh-keygen -y -f FILE")
    secret = BytesIO(_string(stream))
    _check_words, _kind = secret.read(8), _string(secret)
    n, e, d, _coefficient, p, q = _numbers(secret, 6)
    return rsa_key(n, e, d, p, q)


def _read_public(blob: bytes, *, private: bool) -> tuple[int, int]:
    stream = BytesIO(blob)
    kind = _string(stream)
    if re.search(rb"ecdsa|ed25519|ed448|dss", kind):
        raise OtherAlgorithmError("DSA" if b"dss" in kind else ELLIPTIC, private=private)
    if certified := b"-cert-" in kind:
        _nonce = _string(stream)
    e, n = _numbers(stream, 2)
    if b"rsa" not in kind or (stream.read(1) and not certified):
        raise DamagedError
    return n, e


def _numbers(stream: BytesIO, count: int) -> list[int]:
    return [int.from_bytes(_string(stream)) for _ in range(count)]


def _string(stream: BytesIO) -> bytes:
    header = stream.read(4)
    content = stream.read(length := int.from_bytes(header))
    if len(header) < 4 or len(content) < length:
        raise DamagedError
    return content
