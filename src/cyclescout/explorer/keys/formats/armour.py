"""Blocks between BEGIN and END lines, whatever has been put around and between their lines."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cyclescout.explorer.keys.formats.found import EncryptedError
from cyclescout.explorer.keys.formats.literals import decode_base64
from cyclescout.explorer.keys.unusable import UnusableError

MARKER = re.compile(
    r"-[ ]?(BEGIN|END)((?:[A-Z0-9.#+\s]{0,40}?)(?:KEY|CERTIFICATE|PARAMETERS|PKCS|CMS)[A-Z0-9#+\s]{0,20}+)(?=-)"
)
_HEADER = re.compile(r'\b(?:Comment|Subject|x-[\w-]{1,64}):[ ]*+(?:"[^"]{0,1024}"|.*)')
_MARKUP = re.compile(r"</?[A-Za-z][^<>]{0,200}>|=(?:3D|0A|0D|20)")
_SOFT_BREAK = re.compile(r"(-[A-Z0-9 ]{0,40}+)=\n")
_FULL_LINE = re.compile(r"[A-Za-z0-9+/]{24}")


def blocks(text: str) -> Iterator[tuple[str, list[bytes] | UnusableError]]:
    """Yield each label, and its body under each guess at what is not part of it. One marker of the two is enough."""
    text = _SOFT_BREAK.sub(r"\1", text)  # Quoted-printable mail may fold a marker.
    for before, after in pairwise([None, *MARKER.finditer(text), None]):
        body = text[before.end() if before else 0 : after.start() if after else len(text)]
        if before and before[1] == "BEGIN":
            marker, near = before, body[:400]
        elif after and after[1] == "END":
            marker, near = after, body[-200:]
        else:
            continue
        # Source code that merely names the markers has no base64 beside them.
        if _FULL_LINE.search(near) or re.fullmatch(r"-++\s*+[A-Za-z0-9+/][A-Za-z0-9+/=\s]{60,}+-*+", body):
            spellings = dict.fromkeys(_spellings(_MARKUP.sub("\n", _HEADER.sub("", body))))
            readings = [decode_base64(re.sub("[-_]", "", spelling)) for spelling in spellings]
            yield marker[2], _objection(marker[2], "Proc-Type" in body and "ENCRYPTED" in body) or readings


def _objection(label: str, encrypted: bool) -> UnusableError | None:
    if "PGP" in label:
        return UnusableError("it is an OpenPGP key. Bring it in SSH's form: gpg --export-ssh-key ID")
    return EncryptedError() if encrypted or "ENCRYPTED" in label else None


def _spellings(body: str) -> Iterator[str]:
    if quote := re.search(r"""["'`]""", body):
        # The BEGIN marker stood in a string literal, so every other stretch between quotes is code.
        yield "".join(body.split(quote[0])[::2])
    yield body
    yield re.sub("`[nr]", "", body)  # PowerShell's line breaks
    if len(lines := body.split("\n")) > 2:
        # The END marker's line shows how wide a margin is: of a diff, a comment or a log.
        margin = len(lines[-1].rstrip("-"))
        yield "".join(line[margin:] for line in lines[1:-1])
        yield "".join(line.split()[-1] for line in lines[1:-1] if line.strip())
