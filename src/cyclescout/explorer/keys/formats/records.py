"""Keys whose numbers are named fields in base64: JSON Web Keys, and the XML of XMLDSig and .NET.

Both are matched rather than parsed, because they arrive cut out of larger files, or as literals of another language.
"""

import re
from collections.abc import Iterator

from cyclescout.explorer.keys.formats.base64_runs import decode_base64
from cyclescout.explorer.keys.formats.found import (
    ELLIPTIC,
    DamagedError,
    Found,
    MultiPrimeError,
    OtherAlgorithmError,
    attempt,
    rsa_key,
)

_JWK_TOKEN = re.compile(
    r"""[{}]|(?<![\w-])(kty|oth|[nedpq])["']?\s*+[:=]\s*+(?:"([^"]*+)"|'([^']*+)'|([\w+/=-]++|\[))"""
)
_XML_KEY = re.compile(r"<(?:\w+:)?(RSAKeyValue|RSAKeyPair|RSAParameters|DSAKeyValue|ECKeyValue|ECDSAKeyValue)\b")
_XML_FIELD = re.compile(r"<(?:\w+:)?(Modulus|Exponent|D|P|Q)>([^<]*+)")
_XML_NAMES = {"Modulus": "n", "Exponent": "e"}


def web_keys(text: str) -> Iterator[Found]:
    if "kty" not in text:
        return
    open_records: list[dict[str, str]] = [{}]
    for token in _JWK_TOKEN.finditer(text):
        name, value = token[1], token[2] or token[3] or token[4] or ""
        if token[0] == "{":
            open_records.append({})
        elif name and name not in open_records[-1]:
            open_records[-1][name] = value
        elif name:
            # YAML has no braces: a field that comes again begins the next key.
            yield from _web_key(open_records.pop())
            open_records.append({name: value})
        elif len(open_records) > 1:
            yield from _web_key(open_records.pop())
    if any("kty" in record for record in open_records[1:]):
        yield DamagedError()
    yield from _web_key(open_records[0])


def xml_keys(text: str) -> Iterator[Found]:
    parts = _XML_KEY.split(text)
    for element, content in zip(parts[1::2], parts[2::2], strict=True):
        fields = _XML_FIELD.findall(content)
        if not element.startswith("RSA"):
            yield OtherAlgorithmError("DSA" if element.startswith("DSA") else ELLIPTIC)
        elif f"{element}>" not in content:
            yield DamagedError()
        else:
            yield attempt(_rsa, {_XML_NAMES.get(name, name.lower()): value for name, value in fields})


def _web_key(record: dict[str, str]) -> Iterator[Found]:
    match record.get("kty", "").upper():
        case "RSA" if record.keys() > {"kty"}:
            yield MultiPrimeError() if "oth" in record else attempt(_rsa, record)
        case "EC" | "OKP":
            yield OtherAlgorithmError(ELLIPTIC, private="d" in record)
        case "OCT":
            yield OtherAlgorithmError("symmetric")


def _rsa(record: dict[str, str]) -> Found:
    numbers = {name: _number(record[name]) for name in "nedpq" if name in record}
    return rsa_key(numbers.pop("n"), numbers.pop("e"), **numbers)


def _number(text: str) -> int:
    if re.search(r"[^\w+/=\s-]", text, re.ASCII) or not (data := decode_base64(text)):
        raise DamagedError
    return int.from_bytes(data)
