"""Finding the keys, certificates and parameters in a file, trying its possible forms from the surest down."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import methodcaller

from cyclescout.common.documents import decode_text
from cyclescout.explorer.keys.chain import MAX_OBJECTS
from cyclescout.explorer.keys.formats import armour, binary, ssh
from cyclescout.explorer.keys.formats.der import is_der
from cyclescout.explorer.keys.formats.found import DamagedError, Found, attempt, is_fault
from cyclescout.explorer.keys.formats.literals import base64_runs, hex_runs, in_hexadecimal
from cyclescout.explorer.keys.formats.margins import without_margins
from cyclescout.explorer.keys.formats.plain_text import plain_text
from cyclescout.explorer.keys.formats.readers import all_readers, first_answer
from cyclescout.explorer.keys.formats.records import web_keys
from cyclescout.explorer.keys.unusable import UnusableError

# PEM in base64 in a base64 configuration is as deep as keys get.
_MAX_WRAPPINGS = 2
_SHORTEST_KEY_BYTES = 32
_WRAPPED_TEXT = re.compile(rb"-BEGIN|-\0B\0E\0G|kty|KeyValue| AAAA")
_COLOUR = re.compile(r"(?:\x1b|\^\[|\\u001[bB])\[[0-9;]*+[A-Za-z]")
_MCUBOOT = b"\x3d\xb8\xf3\x96"
_UNREAD_CONTAINERS = {
    (b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce"): "a Java key store. Export the certificate: keytool -exportcert -rfc",
    (_MCUBOOT,): "an MCUboot image that names its key only by a hash. Bring the key that signed it",
    (b"PK\x03\x04", b"\x1f\x8b"): "an archive. Bring the key file that is inside it",
    (b"\x1e\xf1\xb5\xb0",): "a Microsoft PVK file. Convert it: openssl rsa -inform PVK -in FILE",
    (b"\x06\x02\0\0", b"\x07\x02\0\0"): "a Microsoft key blob. Convert it: openssl rsa -inform MSBLOB -in FILE",
}


def search(content: bytes, *, required: bool = True) -> Iterator[list[Found]]:
    """Yield the objects that each form gives, skipping forms that give none. If none does, say why."""
    text, any_found = decode_text(content), False
    for form in _forms(_without_program(content), _MAX_WRAPPINGS, has_other_bytes=True):
        if found := _limited(form):
            any_found = True
            yield found
    if any_found:
        return
    for starts, advice in _UNREAD_CONTAINERS.items():
        if content.startswith(starts):
            raise UnusableError(f"it is {advice}")
    if not text.strip():
        raise UnusableError("it is empty. Bring a key, a certificate or a group's parameters")
    if armour.MARKER.search(text):
        raise DamagedError
    if required and (found := _limited(_bare_keys(content, text))):
        yield found
    elif required:
        raise UnusableError(
            "no key was found in it. Bring a key, a certificate or a group's parameters as PEM, DER, OpenSSH or JWK, "
            "or label bare numbers: ed25519_public_key = 0x..., or n = 0x... and e = 65537"
        )


def _limited(form: Iterable[Found]) -> list[Found]:
    found = list(islice(form, MAX_OBJECTS + 1))
    if len(found) > MAX_OBJECTS:
        raise UnusableError(f"it holds more than the limit of {MAX_OBJECTS} keys and certificates. Bring only yours")
    return found


def _without_program(content: bytes) -> bytes:
    """A signed image's key follows its program, which may hold other keys."""
    header_bytes, program_bytes = (int.from_bytes(field, "little") for field in (content[8:10], content[12:16]))
    return content[header_bytes + program_bytes :] if content.startswith(_MCUBOOT) else content


def _forms(content: bytes, wrappings: int, label: str = "", *, has_other_bytes: bool) -> Iterator[Iterable[Found]]:
    if ssh.SSH_START.match(content):
        yield [attempt(ssh.read_ssh, content)]
    elif is_der(content):
        yield binary.leading_objects(content, label, has_other_bytes=has_other_bytes)
    else:
        yield binary.embedded_objects(content) if has_other_bytes else ()
        if wrappings == _MAX_WRAPPINGS or (wrappings >= 0 and _WRAPPED_TEXT.search(content)):
            yield from _text_forms(decode_text(content), wrappings)
            yield _armoured(content.decode("latin-1"), wrappings)  # PEM in an image, which is no text as a whole.


def _views(text: str) -> list[str]:
    text = _COLOUR.sub("", text)
    return [plain_text(in_hexadecimal(view)) for view in dict.fromkeys([text, *without_margins(text)])]


def _bare_keys(content: bytes, text: str) -> Iterator[Found]:
    """Bytes without a container are the least sure, so they wait until every other form has failed."""
    runs = (run for view in _views(text) for spelling in (hex_runs, base64_runs) for run in spelling(view))
    for data in dict.fromkeys([content, *(data for run in runs for data in run)]):
        if len(data) >= _SHORTEST_KEY_BYTES:
            yield from filter(None, [attempt(first_answer, methodcaller("bare", data))])


def _text_forms(text: str, wrappings: int) -> Iterator[Iterable[Found]]:
    views = _views(text)
    readers: list[Callable[[str], Iterable[Found]]] = [
        lambda view: _armoured(view, wrappings),
        ssh.putty_keys,
        web_keys,
        lambda view: (found for run in base64_runs(view) for found in _decoded(run, wrappings)),
        lambda view: (found for family in all_readers() for found in family.labelled(view)),
        lambda view: (found for run in hex_runs(view) for found in _decoded(run, wrappings, has_other_bytes=True)),
    ]
    return (_best(map(read, views)) for read in readers)


def _armoured(text: str, wrappings: int) -> Iterator[Found]:
    for label, body in armour.blocks(text):
        yield from (_decoded(body, wrappings, label) or [DamagedError()]) if isinstance(body, list) else [body]


def _decoded(readings: list[bytes], wrappings: int, label: str = "", *, has_other_bytes: bool = False) -> list[Found]:
    forms = (_forms(data, wrappings - 1, label, has_other_bytes=has_other_bytes) for data in readings)
    return _best(next(filter(None, map(_limited, tries)), []) for tries in forms)


def _best(readings: Iterable[Iterable[Found]]) -> list[Found]:
    """Take the first reading without a fault, or else the first that says more than that it is damaged."""
    faulty = []
    for found in filter(None, map(_limited, readings)):
        if not any(map(is_fault, found)):
            return found
        faulty.append(found)
    return min(faulty, key=lambda found: any(isinstance(item, DamagedError) for item in found), default=[])
