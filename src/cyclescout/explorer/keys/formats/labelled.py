"""Keys written as labelled numbers: the output of `openssl -text`, or constants in a source file."""

import re
from collections.abc import Iterator

from cyclescout.explorer.keys.dh import FFDHE_BITS, DhGroup, ffdhe_group
from cyclescout.explorer.keys.formats.found import (
    ELLIPTIC,
    DamagedError,
    DhPrivateKey,
    Found,
    MultiPrimeError,
    OtherAlgorithmError,
    attempt,
    check_size,
    dh_group,
    rsa_key,
)
from cyclescout.explorer.keys.formats.unusable import UnusableError
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS

_LABELS = {
    "n": "modulus|n",
    "d": "private[ _]?exponent|d",
    "e": "(?:public[ _]?)?exponent|e",
    "r": "prime3",
    "p": "prime1?|p",
    "q": "prime2|q",
    "g": "generator|g",
    "length": "recommended-private-length",
}
_LABEL = "|".join(f"(?P<{name}>{spellings})" for name, spellings in _LABELS.items())
_BYTE_ARRAY = r"0x[0-9a-f]{1,2}(?:\s*+,\s*+0x[0-9a-f]{1,2}\b)++"
_BYTE_PAIRS = r"[0-9a-f]{2}(?:[:\s]++[0-9a-f]{2}\b)++"
_DIGITS = r"""(?:0x)?(?:[0-9a-f]{16,}+[\s"'+]++(?=[0-9a-f]++\b(?!["']?\s*+[=:])))*+[0-9a-f]++(?=[ul]*+\b)"""
_FIELD = re.compile(
    rf"""(?<![a-z0-9])(?:rsa|dh)?(?:{_LABEL})(?:_\d+)?["']?(?:\[\w*+\]| \(\d+ bits?\))?(?:[ \t]*+[:=]|[ \t])"""
    rf"""\s*+(?:new BigInteger|int)?[{{(\[]?\s*+["']?(?P<value>{_BYTE_ARRAY}|{_BYTE_PAIRS}|{_DIGITS})(?P<hex> \(0x)?""",
    re.IGNORECASE,
)
_STATED_BITS = re.compile(r"(?:Key|Parameters): \((\d{1,9}) bit")
_SHORTEST_MODULUS_DIGITS = 64


def labelled_keys(text: str) -> Iterator[Found]:
    if re.search(r"ASN1 OID:|NIST CURVE:|(?:ED|X)(?:25519|448) P\w+-Key", text):
        yield OtherAlgorithmError(ELLIPTIC)
    elif re.search(r"DSA-Parameters:|\bpub:\s", text):
        yield OtherAlgorithmError("DSA")
    elif named := re.search(r"GROUP: (\w+)", text):
        yield _private_if_stated(_named_group(named[1]), text)
    else:
        stated = {int(bits) for bits in _STATED_BITS.findall(text)}
        for record in _records(text):
            if "n" in record or record.keys() >= {"p", "g"}:
                yield _private_if_stated(attempt(_key, record, stated), text)


def _records(text: str) -> Iterator[dict[str, str]]:
    record: dict[str, str] = {}
    for field in _FIELD.finditer(text):
        name, value = next(name for name in _LABELS if field[name]), field["value"].lower()
        if (name in "ndpr" and len(value) < 8) or (name == "n" and len(value) < _SHORTEST_MODULUS_DIGITS):
            continue
        if name in record:
            yield record
            record = {}
        # OpenSSL writes a small number in decimal, and again in hexadecimal.
        record[name] = hex(int(value)) if field["hex"] and value.isdecimal() and len(value) < 40 else value
    yield record


def _key(record: dict[str, str], stated_bits: set[int]) -> Found:
    if "r" in record:
        raise MultiPrimeError
    length = record.pop("length", "0")
    modulus = record.get("n") or record["p"]
    bare_hex = not modulus.startswith("0x") and bool(re.search("[a-f]", modulus))
    numbers = {name: _number(value, bare_hex) for name, value in record.items()}
    if stated_bits and _number(modulus, bare_hex).bit_length() not in stated_bits:
        raise DamagedError
    if "n" not in numbers:
        return dh_group(numbers["p"], numbers["g"], numbers.get("q"), int(length))
    if "e" not in numbers:
        raise UnusableError("it has a modulus but no public exponent. Add a line such as e = 65537")
    return rsa_key(numbers["n"], numbers["e"], numbers.get("d"), numbers.get("p"), numbers.get("q"))


def _number(text: str, among_hex: bool) -> int:
    if "," in text:
        return int.from_bytes(bytes(int(each, 16) for each in text.split(",")))
    digits = re.sub(r"""[\s:"'+]""", "", text)
    if not digits.isdecimal() or digits.startswith("0") or re.fullmatch(_BYTE_PAIRS, text):
        return int(digits, 16)
    if len(digits) > MAX_MODULUS_BITS // 2:
        check_size(len(digits) * 10 // 3)
    if not among_hex or len(digits) == 1 or digits == "65537":
        return int(digits)
    if digits == "10001":
        return 0x10001
    raise UnusableError("one of its numbers could be decimal or hexadecimal. Write it in hexadecimal, after 0x")


def _named_group(name: str) -> Found:
    if name in [f"ffdhe{bits}" for bits in FFDHE_BITS]:
        return ffdhe_group(int(name.removeprefix("ffdhe")))
    return UnusableError("it names a group without giving its numbers. Bring the parameters as PEM or DER")


def _private_if_stated(found: Found, text: str) -> Found:
    return DhPrivateKey(found) if isinstance(found, DhGroup) and "DH Private-Key" in text else found
