"""Keys written as labelled numbers: the output of `openssl -text`, or constants in a source file."""

import re
from collections.abc import Iterator
from math import gcd

from gmpy2 import primorial

from cyclescout.explorer.keys.formats.found import DamagedError, Found, OfPrivateKey, OtherAlgorithmError, attempt
from cyclescout.explorer.keys.formats.literals import DECLARATION, ELEMENTS, OPENING
from cyclescout.explorer.keys.unusable import UnusableError
from cyclescout.families.bignum.keys import FFDHE_BITS, MAX_MODULUS_BITS, DhGroup, ffdhe_group
from cyclescout.families.bignum.keys.readers.checks import MultiPrimeError, check_size, dh_group, rsa_key

_LABEL = (
    r"(?P<dp>exp(?:onent)?_?1|d_?p|dmp1)|(?P<dq>exp(?:onent)?_?2|d_?q|dmq1)|(?P<coefficient>inv(?:erse)?_?q)"
    r"|(?P<n>mod(?:ulus)?|n)|(?P<d>priv(?:ate)?[ _]?exp(?:onent)?|d)|(?P<e>(?:pub(?:lic)?[ _]?)?exp(?:onent)?|e)"
    r"|(?P<r>prime_?3)|(?P<q>prime_?2|q)|(?P<p>prime_?1?|p)|(?P<g>generator|g)|(?P<length>recommended-private-length)"
)
# A word of an identifier, but not a byte such as e0 among others.
_WORD_START = r"(?:(?<![a-z0-9])|(?-i:(?<=[a-z])(?=[A-Z])))(?![0-9a-f]{2}[:\s]++[0-9a-f]{2}\b)"
_DIGITS = r"""(?:0x)?(?:[0-9a-f]{16,}+[\s"'+]++(?=[0-9a-f]++\b(?!["']?\s*+[=:])))*+[0-9a-f]++(?=[ul]*+\b)"""
_VALUE = rf"(?P<value>{ELEMENTS}|{_DIGITS})(?P<hex> \(0x)?"
_FIELD = re.compile(rf"{_WORD_START}(?:rsa|dh)?(?:{_LABEL}){DECLARATION}{OPENING}{_VALUE}", re.IGNORECASE)
_SMALL_PRIMES = int(primorial(1 << 16))
_STATED_BITS = re.compile(r"(?:Key|Parameters): \((\d{1,9}) bit")
_LEAST_DIGITS = {"n": 64, "d": 8, "p": 8, "r": 8, "dp": 8, "dq": 8}


def labelled_keys(text: str) -> Iterator[Found]:
    if "DSA-Parameters:" in text or (re.search(r"\bpub:\s", text) and re.search(r"\bG:\s", text)):
        yield OtherAlgorithmError("DSA")
    elif named := re.search(r"GROUP: (\w+)", text):
        yield _private_if_stated(_named_group(named[1]), text)
    else:
        stated = {int(bits) for bits in _STATED_BITS.findall(text)}
        for record in _records(text):
            if "n" in record or record.keys() >= {"p", "g"} or record.keys() > {"p", "q"}:
                yield _private_if_stated(attempt(_key, record, stated), text)


def _records(text: str) -> Iterator[dict[str, str]]:
    record: dict[str, str] = {}
    for field in _FIELD.finditer(text):
        name, value = next(name for name, label in field.groupdict().items() if label), field["value"].lower()
        if len(value) < _LEAST_DIGITS.get(name, 0):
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
    length, modulus = record.pop("length", "0"), "n" if "n" in record else "p"
    bare_hex = not record[modulus].startswith("0x") and bool(re.search("[a-f]", record[modulus]))
    numbers = _in_their_order(record, modulus, bare_hex)
    if stated_bits and numbers[modulus].bit_length() not in stated_bits:
        raise DamagedError
    n, e, d, p, q, dp, dq = map(numbers.get, ("n", "e", "d", "p", "q", "dp", "dq"))
    if n is None and "g" in numbers:
        return dh_group(numbers["p"], numbers["g"], q, int(length))
    if p and q:
        check_size((n := n or p * q).bit_length())
        # The public exponent is short, so it is the inverse of a private one modulo either prime less 1.
        e = e or (pow(dp or d or 0, -1, p - 1) if dp or d else None)
        if e and dq and e * dq % max(q - 1, 1) != 1:
            raise DamagedError
    if n is None or e is None:
        raise UnusableError("it has a modulus but no public exponent. Add a line such as e = 65537")
    return rsa_key(n, e, d, p, q)


def _in_their_order(record: dict[str, str], modulus: str, among_hex: bool) -> dict[str, int]:
    """An array may begin at either end. A modulus has no small factor, which tells the right end from the wrong."""
    backwards = {
        name: "0x" + "".join(re.split(r"[\s:_]+", text.removeprefix("0x"))[::-1])
        for name, text in record.items()
        if re.fullmatch(ELEMENTS, text)
    }
    for texts in (record, record | backwards):
        numbers = {name: _number(text, among_hex) for name, text in texts.items()}
        if modulus not in backwards or gcd(numbers[modulus], _SMALL_PRIMES) == 1:
            return numbers
    raise DamagedError


def _number(text: str, among_hex: bool) -> int:
    digits = re.sub(r"""[\s:"'+_]""", "", text)
    if not digits.isdecimal() or digits.startswith("0") or re.fullmatch(ELEMENTS, text):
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


def _private_if_stated(key: Found, text: str) -> Found:
    return OfPrivateKey(key) if isinstance(key, DhGroup) and "DH Private-Key" in text else key
