"""Keys whose numbers are named fields in base64: JSON Web Keys, and the XML of XMLDSig and .NET.

Both are matched rather than parsed, because they arrive cut out of larger files, or as literals of another language.
"""

import re
from collections.abc import Iterator

from cyclescout.explorer.keys.formats.found import DamagedError, Found, OtherAlgorithmError, attempt
from cyclescout.explorer.keys.formats.literals import decode_base64
from cyclescout.explorer.keys.formats.readers import first_answer, lacking_names

_MEMBER = r"kty|crv|alg|oth|pub|priv|[nedpqxy]"
_JWK_TOKEN = re.compile(rf"""[{{}}]|(?<![\w-])({_MEMBER})["']?\s*+[:=]\s*+(?:"([^"]*+)"|'([^']*+)'|([\w+/=-]++|\[))""")
_XML_KEY = re.compile(r"<(/?)(?:\w+:)?([A-Z]{3})(?:KeyValue|KeyPair|Parameters)\b")
_XML_FIELD = re.compile(r"<(?:\w+:)?(Modulus|Exponent|D|P|Q)>([^<]*+)")


def web_keys(text: str) -> Iterator[Found]:
    text = _XML_KEY.sub(lambda tag: "}" if tag[1] else f'{{kty: "{tag[2]}"', text)
    text = _XML_FIELD.sub(lambda tag: f' {"n" if tag[1] == "Modulus" else tag[1][0].lower()}: "{tag[2]}"', text)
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


def member_bytes(record: dict[str, str], name: str) -> bytes:
    if not re.fullmatch(r"[\w+/=\s-]+", record[name], re.ASCII) or not (data := decode_base64(record[name])):
        raise DamagedError
    return data


def _web_key(record: dict[str, str]) -> Iterator[Found]:
    record["kty"] = kind = record.get("kty", "").upper()
    if name := {"OCT": "symmetric", **lacking_names()}.get(kind) if kind else None:
        yield OtherAlgorithmError(name, private="d" in record)
    elif kind and (found := attempt(first_answer, lambda readers: readers.web_key(record))):
        yield found
