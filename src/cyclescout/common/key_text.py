"""Keeps a private key that was given in the wrong place out of messages and out of storage.

Hiding takes whatever might be a key, since a message often quotes only a piece. Refusing takes only what surely is one,
since hashes and data are written alike.
"""

import re
from base64 import urlsafe_b64decode
from itertools import pairwise

HIDDEN = "[hidden: may be a key]"
KEY_FIELDS = ("key", "chain")
"""The fields that expect a key's text, and reduce it to its shape at once."""

_BREAK = r"(?:\s|\\+[nr])"
_DIGIT = r"[A-Za-z0-9+/_%=-]"
_MARKER = r"BEGIN[A-Z0-9 +%]{0,24}PRIVATE(?:[ +]|%20)KEY"
_ARMOURED = rf"-*{_MARKER}(?:{_BREAK}|{_DIGIT}|[:,])*+"
_BYTES = r"(?:(?:0x|\\{1,4}x)[0-9a-fA-F]{2}[,\s]*+){8,}+|\b[0-9a-fA-F]{2}(?:[:\s]++[0-9a-fA-F]{2}\b){15,}+"
# 40 digits hold less than the shortest private key. A body's last line may be shorter.
_LINES = rf"{_DIGIT}{{40,}}+(?:{_BREAK}++{_DIGIT}{{40,}}+)*+(?:(?:\r?\n|(?:\\+[nr])++| (?=\S*=)){_DIGIT}++)?"
_PRIVATE_EXPONENT = r"""(?:["'](?:d|priv)\\*["']\s*:\s*\\*["']|<D>)[\w+/-]"""
_SUSPECT = re.compile(rf"(?<!-){_ARMOURED}|{_PRIVATE_EXPONENT}++|{_BYTES}|(?P<lines>{_LINES})")
# In base64 over half of all neighbours differ in kind; in paths and names, a fifth at most.
_LEAST_CHANGES = 0.3
_LEAST_CAPITALS = 6

_NAMED_PRIVATE = re.compile(rf"{_MARKER}|{_PRIVATE_EXPONENT}{{40}}|PuTTY-User-Key-File|openssh-key-v1|Private-Key: \(")
# The version and first field of PKCS #1, SEC 1 and PKCS #8.
_PRIVATE_DER = re.compile(
    rb"(?s)\x30(?:[\x20-\x7f]|\x81.|\x82..)\x02\x01[\0\1](?:\x02[\x20-\x82]|\x04[\x1c-\x42]|\x30.\x06)"
)


def without_keys(message: str) -> str:
    return _SUSPECT.sub(lambda found: found[0] if found["lines"] and _is_wordy(found[0]) else HIDDEN, message)


def holds_private_key(text: str) -> bool:
    beginnings = [urlsafe_b64decode(digits) for digits in re.findall(r"(?a)([\w+/-]{56})[\w+/-]*+", text)]
    for run in re.findall(rf"{_BYTES}|[0-9a-fA-F]{{56,}}+", text):
        beginnings.append(bytes.fromhex("".join(re.findall(r"[0-9a-fA-F]{2}", run[:200]))))
    return bool(_NAMED_PRIVATE.search(text)) or any(
        _PRIVATE_DER.match(data) or _NAMED_PRIVATE.search(data.decode("latin-1")) for data in beginnings
    )


def field_without_key(name: str, value: str) -> str:
    return HIDDEN if name not in KEY_FIELDS and holds_private_key(value) else value


def misplaced_key(table: dict[str, object]) -> str | None:
    """Return the name of a field, at any depth, that holds a private key and is not meant to."""
    waiting = list(table.items())
    while waiting:
        name, value = waiting.pop()
        if holds_private_key(name) or (isinstance(value, str) and field_without_key(name, value) != value):
            return without_keys(name)[:80]
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list):
            waiting += [(name[:80], item) for item in value]
    return None


def _is_wordy(text: str) -> bool:
    kinds = [(letter.isupper(), letter.isdigit()) for letter in text if letter.isalnum()]
    changes = sum(first != second for first, second in pairwise(kinds))
    is_base64 = changes >= _LEAST_CHANGES * len(text) and sum(map(str.isupper, text)) >= _LEAST_CAPITALS
    return not is_base64 and not re.search(r"[A-Za-z0-9]{40}", text)
