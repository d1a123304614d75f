"""SSH keys: the public blob of RFC 4253, and the private containers of OpenSSH and PuTTY."""

import re
from base64 import b64encode
from collections.abc import Iterator
from io import BytesIO

from cryptography.hazmat.primitives.serialization import SSHCertificate, load_ssh_private_key, load_ssh_public_identity

from cyclescout.explorer.keys.formats.der import read_loaded
from cyclescout.explorer.keys.formats.found import DamagedError, EncryptedError, Found, OtherAlgorithmError, attempt
from cyclescout.explorer.keys.formats.literals import decode_base64
from cyclescout.explorer.keys.formats.readers import first_answer, lacking_names
from cyclescout.explorer.keys.kinds import Key

SSH_START = re.compile(rb"(?s)openssh-key-v1\0|\0\0\0.(?:ssh-|ecdsa-|sk-|rsa-sha2)")
_ARMOUR = b"-----BEGIN OPENSSH PRIVATE KEY-----\n%b\n-----END OPENSSH PRIVATE KEY-----\n"
_PUTTY_PART = re.compile(r"(?:Public|Private)-Lines: \d+([A-Za-z0-9+/=\s]*?)(?=Private-|Key-Derivation)")


def read_ssh(data: bytes, *, private: bool = False) -> Found:
    is_container = data.startswith(b"openssh")
    for ssh_name, name in lacking_names().items():
        if b"\0\0\0%c%b" % (len(ssh_name), ssh_name.encode()) in data[:120]:
            raise OtherAlgorithmError(name, private=private or is_container)
    if not is_container:
        identity = load_ssh_public_identity(_string(BytesIO(data)) + b" " + b64encode(data))
        return read_loaded(identity.public_key() if isinstance(identity, SSHCertificate) else identity)
    if _string(BytesIO(data.partition(b"\0")[2])) != b"none":
        raise EncryptedError("ssh-keygen -y -f FILE")
    return read_loaded(load_ssh_private_key(_ARMOUR % b64encode(data), None, unsafe_skip_rsa_key_validation=True))


def putty_keys(text: str) -> Iterator[Found]:
    return (attempt(_read_putty, key) for key in text.split("PuTTY-User-Key-File-")[1:])


def _read_putty(text: str) -> Found:
    blob, *private = map(decode_base64, _PUTTY_PART.findall(text))
    public = read_ssh(blob, private=True)
    if not isinstance(public, Key):
        return public
    if "Encryption: none" not in text:
        raise EncryptedError("puttygen FILE -L")
    secrets = BytesIO(private[0])
    strings = list(iter(lambda: _string(secrets), b""))
    return first_answer(lambda readers: readers.putty(public, strings)) or DamagedError()


def _string(stream: BytesIO) -> bytes:
    return stream.read(int.from_bytes(stream.read(4)))
