import json
import re
import traceback
from contextlib import suppress
from datetime import datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    BestAvailableEncryption,
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    pkcs7,
    pkcs12,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import MAX_KEY_BYTES, read_chain, read_key, read_real_key
from tests.support.keys import (
    armoured,
    certificate,
    der,
    jwk,
    openssl,
    pem,
    private,
    public,
    rsa_key,
    ssh_strings,
    wrapped,
)

KEY, OTHER = rsa_key(), rsa_key("other", 1032)
NUMBERS = KEY.private_numbers()
N, E, D, P, Q = NUMBERS.public_numbers.n, 65537, NUMBERS.d, NUMBERS.p, NUMBERS.q
LEAF = certificate("device", KEY)
REVOCATIONS = x509.CertificateRevocationListBuilder(LEAF.subject, datetime(2001, 1, 1), datetime(2002, 1, 1))
LOCK = BestAvailableEncryption(b"secret")
LINES = private(KEY).splitlines(keepends=True)
LARGE = ec.derive_private_key(7, ec.SECP521R1())


def pkcs1(n=N, e=E, d=D, p=P, q=Q):
    return armoured("RSA PRIVATE KEY", der(0, n, e, d, p, q, 1, 1, 1))


CASES = {
    "empty": [b"", " \r\n", b"\xef\xbb\xbf"],
    "no key was found": ["hello", bytes(range(256)), f"{N:x}"],
    "modulus is even": [
        der(N + 1, E),
        pkcs1(n=N + 1),
        ssh_strings(b"ssh-rsa", E, N + 1),
        json.dumps(jwk(n=N + 1, e=E)),
    ],
    "exponent is even": [der(N, 65536), der(N, 1)],
    "do not multiply": [pkcs1(p=P + 2), pkcs1(p=0), json.dumps(jwk(n=N, e=E, d=D, p=P, q=P))],
    "primes are equal": [pkcs1(n=P * P, q=P)],
    "not match": [pkcs1(d=D + 2), json.dumps(jwk(n=N, e=E, d=D + 2))],
    "past the limit": [
        der(2**8192 + 1, E),
        pkcs1(n=N**16, p=P**16, q=Q**16),
        der(2**4_000_000 + 1, E),
        f"n = {'7' * 5000}\ne = 3",
    ],
    "too few": [der(P >> 8 | 1, E)],
    "larger than the limit": [bytes(MAX_KEY_BYTES + 1), "\u20ac" * MAX_KEY_BYTES],
    "more than the limit of 32": [public(KEY) * 33],
    "encrypted": [
        private(KEY, encryption=LOCK),
        private(KEY, Encoding.DER, encryption=LOCK),
        private(KEY, form=PrivateFormat.TraditionalOpenSSL, encryption=LOCK).replace(b"\n", b" "),
        pem(LEAF) + private(KEY, encryption=LOCK),
        pkcs12.serialize_key_and_certificates(b"", KEY, LEAF, None, LOCK),
        b"openssh-key-v1\0"
        + ssh_strings(b"aes256-ctr", b"bcrypt", b"")
        + b"\0\0\0\1"
        + ssh_strings(ssh_strings(b"ssh-rsa", E, N), b"?"),
    ],
    "secp521r1": [pem(certificate("sensor", LARGE, "device", KEY), LEAF), pem(LEAF) + private(LARGE)],
    "more than two primes": [
        der(1, N * 11, E, D, P, Q, 1, 1, 1, der(der(11, 1, 1))),
        pkcs1(n=N * P, q=N),
        json.dumps({**jwk(n=N, e=E, d=D, p=P, q=Q), "oth": [{"r": "Cw", "d": "AQ", "t": "AQ"}]}),
    ],
    "truncated or damaged": [
        b"".join(LINES[:5]),
        b"".join(LINES[:5] + LINES[6:]),
        b"".join(LINES[5:]),
        LINES[0] + LINES[-1],
        private(KEY)[:100] + b"?" + private(KEY)[101:],
        private(KEY, Encoding.DER)[:-1],
        wrapped(public(KEY, Encoding.DER))[:-4] + "\nPORT=1",
        public(KEY, Encoding.OpenSSH, PublicFormat.OpenSSH)[:-8],
        json.dumps(jwk(e=E, n=N))[:-9],
        json.dumps(jwk(n=N)),
        f"Public-Key: (1024 bit)\nModulus: {N >> 120 | 1:x}\nExponent: 65537 (0x10001)",
        pem(LEAF) + b"".join(LINES[:5]),
    ],
    "2 different keys, of 1024, 1032 bits": [public(KEY) + public(OTHER), private(KEY) + private(OTHER)],
    "no public exponent": [f"Modulus={N:X}"],
    "decimal or hexadecimal": [f"n = {N:X}\ne = 11"],
    "DSA": [der(0, N, P, Q, Q, 5), der(2 * P * Q + 1, P, N), ssh_strings(b"ssh-dss", N)],
    "revocation list": [REVOCATIONS.sign(KEY, hashes.SHA256()).public_bytes(Encoding.PEM)],
    "Java key store": [b"\xfe\xed\xfe\xed\0\0\0\2"],
    "OpenPGP": [armoured("PGP PUBLIC KEY BLOCK", bytes(range(99)))],
}


@pytest.mark.parametrize(("cause", "index"), [(cause, i) for cause in CASES for i in range(len(CASES[cause]))])
def test_a_refusal_names_the_cause_and_a_remedy_and_quotes_nothing(cause, index):
    with pytest.raises(InputError, match=rf"^key\.pem: .*{cause}.*\. [A-Z]") as refusal:
        read_key(CASES[cause][index], "key.pem")
    assert not re.search(r"[A-Za-z0-9+]{24}", "".join(traceback.format_exception(refusal.type, refusal.value, None)))


@pytest.mark.parametrize("then", ["pkey", "pkey -text -noout", "pkcs12 -export -nocerts -keypbe NONE -passout pass:"])
def test_a_three_prime_key_from_openssl_is_refused_by_name(then):
    with pytest.raises(InputError, match="more than two primes"):
        read_key(openssl(then, openssl("genrsa -primes 3 1024")))


def test_a_pkcs12_file_is_not_opened_at_any_price():
    fields = der(bytes(8), tag=4), 2**31 - 1
    digest = der(der(bytes.fromhex("06052b0e03021a0500")), der(bytes(20), tag=4))
    content = der(bytes.fromhex("06092a864886f70d010701"), der(der(der(), tag=4), tag=0xA0))
    with pytest.raises(InputError, match="encrypted"):
        read_key(der(3, content, der(digest, *fields)))


INTACT = [
    private(KEY, Encoding.DER),
    private(KEY, form=PrivateFormat.OpenSSH),
    json.dumps(jwk(n=N, e=E, d=D, p=P, q=Q)).encode(),
    f"n = {N:x}\ne = 65537\np = {P:x}\nq = {Q:x}\n".encode(),
    LEAF.public_bytes(Encoding.DER),
    pkcs7.serialize_certificates([LEAF], Encoding.DER),
    pkcs12.serialize_key_and_certificates(b"", KEY, LEAF, None, NoEncryption()),
]


@settings(max_examples=400)
@given(st.integers(0, len(INTACT) - 1), st.floats(0, 1), st.integers(0, 2), st.binary(max_size=2))
def test_damage_is_refused_or_harmless_but_never_a_crash_or_another_private_key(which, place, removed, inserted):
    start = int(place * len(INTACT[which]))
    content = INTACT[which][:start] + inserted + INTACT[which][start + removed :]
    for read in (read_real_key, read_chain):
        with suppress(InputError):
            found = read(content)
            # Where a prime is lost, both are recovered from d, in either order.
            assert not hasattr(found, "q") or {found.p, found.q} == {P, Q}


def test_a_bundle_with_an_unknown_version_of_certificate_is_damaged():
    version_3 = bytes.fromhex("a003020102")
    with pytest.raises(InputError, match="damaged"):
        read_chain(INTACT[5].replace(version_3, version_3[:-1] + b"\x17"))
