import base64
import json

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    SSHCertificateBuilder,
    SSHCertificateType,
    pkcs7,
    pkcs12,
)

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import inspect_key, read_key, read_real_key
from cyclescout.families.bignum.keys import RsaKeyShape, ffdhe_group
from tests.support import keys
from tests.support.keys import (
    armoured,
    big_endian,
    certificate,
    der,
    ec_key,
    jwk,
    openssl,
    pem,
    private,
    public,
    public_of,
    rsa_key,
    ssh_strings,
    wrapped,
)

KEY, AUTHORITY = rsa_key(), rsa_key("authority")
NUMBERS = KEY.private_numbers()
N, E, D, P, Q = NUMBERS.public_numbers.n, 65537, NUMBERS.d, NUMBERS.p, NUMBERS.q
ROOT = certificate("Root", AUTHORITY, authority=True)
LEAF = certificate("device", KEY, "Root", AUTHORITY)
PSS = der(bytes.fromhex("06092a864886f70d01010a"))
SSH_BLOB = ssh_strings(b"ssh-rsa", E, N)
PARAMETERS = armoured("DH PARAMETERS", der(ffdhe_group(2048).p, 2))
REQUEST = x509.CertificateSigningRequestBuilder(keys.name("device")).sign(KEY, hashes.SHA256())
SSH_CERTIFICATE = SSHCertificateBuilder(KEY.public_key(), 1, SSHCertificateType.USER, b"", [b"build"], False, 9, 1)


def xml(prefix="", **numbers):
    fields = "".join(f"<{prefix}{k}>{wrapped(big_endian(n))}</{prefix}{k}>" for k, n in numbers.items())
    return f"<{prefix}RSAKeyValue>{fields}</{prefix}RSAKeyValue>"


def c_array(data):
    return "{" + ", ".join(f"0x{byte:02X}" for byte in data) + "};\n"


PUBLIC = {
    "SPKI": public(KEY),
    "SPKI in DER": public(KEY, Encoding.DER),
    "PKCS 1": public(KEY, form=PublicFormat.PKCS1),
    "PKCS 1 in DER": public(KEY, Encoding.DER, PublicFormat.PKCS1),
    "modulus without its sign byte": der(der(big_endian(N), tag=2), E),
    "RSA-PSS": der(PSS, der(b"\0", der(N, E), tag=3)),
    "DER and a line break": public(KEY, Encoding.DER) + b"\r\n",
    "DER in erased flash": public(KEY, Encoding.DER) + b"\xff" * 300,
    "certificate": pem(LEAF),
    "certificate in DER": LEAF.public_bytes(Encoding.DER),
    "trusted certificate": armoured("TRUSTED CERTIFICATE", LEAF.public_bytes(Encoding.DER) + der(der())),
    "root before leaf": pem(ROOT, LEAF),
    "parameters before certificate": PARAMETERS + pem(LEAF),
    "request": REQUEST.public_bytes(Encoding.PEM),
    "PKCS 7": pkcs7.serialize_certificates([ROOT, LEAF], Encoding.PEM),
    "OpenSSH": public(KEY, Encoding.OpenSSH, PublicFormat.OpenSSH) + b" build@example\n",
    "OpenSSH, wrapped": f'from="10.0.0.1" ssh-rsa\n{wrapped(SSH_BLOB, 70)} build',
    "OpenSSH, among others": public(ec_key(), Encoding.OpenSSH, PublicFormat.OpenSSH)
    + b"\nssh-rsa "
    + base64.b64encode(SSH_BLOB),
    "OpenSSH certificate": SSH_CERTIFICATE.sign(AUTHORITY).public_bytes(),
    "RFC 4716": f'---- BEGIN SSH2 PUBLIC KEY ----\nComment: "a \\\nb"\n'
    f"{wrapped(SSH_BLOB)}\n---- END SSH2 PUBLIC KEY ----",
    "JWK": json.dumps(jwk(n=N, e=E)),
    "JWK in a JSON string": json.dumps({"key": json.dumps(jwk(n=N, e=E))}),
    "JWK as a Python literal": f"KEY = {jwk(n=N, e=E)!r}",
    "JWK as YAML": "".join(f"  {name}: {value}\n" for name, value in jwk(n=N, e=E).items()),
    "JWKS": json.dumps({"keys": [{"kty": "EC", "crv": "P-256"}, {**jwk(e=E, n=N), "kid": "e: 1"}]}, indent=1),
    "XML": xml(Modulus=N, Exponent=E),
    "XMLDSig": xml("ds:", Modulus=N, Exponent=E).replace("\n", "&#13;\n"),
    "decimal numbers": f"n = {N}\ne = {E}\n",
    "hexadecimal numbers": f"N = {N:X}\nE = 010001\n",
    "a modulus and the usual exponent": f"Modulus={N:X}\nExponent=65537",
    "macros": f'#define RSA_N "{N >> 512:X}" \\\n    "{N % 2**512:0128X}"\n#define RSA_E "10001"\n',
    "arrays": f"uint8_t TA0_RSA_N[] = {c_array(big_endian(N))}uint8_t TA0_RSA_E[3] = {c_array(big_endian(E))}",
}
PRIVATE = {
    "PKCS 8": private(KEY),
    "PKCS 8 in DER": private(KEY, Encoding.DER),
    "PKCS 1": private(KEY, form=PrivateFormat.TraditionalOpenSSL),
    "PKCS 1 in DER": private(KEY, Encoding.DER, PrivateFormat.TraditionalOpenSSL),
    "RSA-PSS": der(0, PSS, der(private(KEY, Encoding.DER, PrivateFormat.TraditionalOpenSSL), tag=4)),
    "wrong label": armoured("CERTIFICATE", private(KEY, Encoding.DER)),
    "with all else that a server needs": pem(LEAF, ROOT) + public(KEY) + private(KEY) + PARAMETERS,
    "twice": private(KEY) + private(KEY, form=PrivateFormat.OpenSSH),
    "PKCS 12": pkcs12.serialize_key_and_certificates(b"device", KEY, LEAF, [ROOT], NoEncryption()),
    "OpenSSH": private(KEY, form=PrivateFormat.OpenSSH),
    "PuTTY": f"PuTTY-User-Key-File-3: ssh-rsa\nEncryption: none\nComment: build\nPublic-Lines: 4\n{wrapped(SSH_BLOB)}\n"
    f"Private-Lines: 7\n{wrapped(ssh_strings(D, P, Q, NUMBERS.iqmp))}\nPrivate-MAC: 00\n",
    "JWK": json.dumps(jwk(n=N, e=E, d=D, p=P, q=Q, dp=NUMBERS.dmp1, dq=NUMBERS.dmq1, qi=NUMBERS.iqmp)),
    "JWK without primes": json.dumps(jwk(n=N, e=E, d=D)),
    "XML": xml(Modulus=N, Exponent=E, P=P, Q=Q, DP=NUMBERS.dmp1, D=D),
    "numbers": f"p = {P:#x}\nq = {Q:#x}\nn = {N:#x}\ne = 0x10001",
}


@pytest.mark.parametrize("form", PUBLIC)
def test_a_public_key_is_read_as_it_is(form):
    assert read_key(PUBLIC[form]) == public_of(KEY)


@pytest.mark.parametrize("form", PRIVATE)
def test_a_private_key_becomes_its_shape_unless_the_real_one_is_asked_for(form):
    assert read_key(PRIVATE[form]) == RsaKeyShape(bits=1024, exponent=E, prime_bits=(512, 512))
    real = read_real_key(PRIVATE[form])
    assert ({real.p, real.q}, real.e, real.d) == ({P, Q}, E, D)


@pytest.mark.parametrize(
    ("bits", "exponent", "prime_bits"), [(664, 3, (332, 332)), (1023, 2**62 + 135, (400, 624)), (1024, 17, (700, 324))]
)
def test_a_shape_keeps_the_primes_in_order(bits, exponent, prime_bits):
    shape = read_key(private(rsa_key("odd", bits, exponent, prime_bits)))
    assert (shape.bits, shape.exponent, shape.prime_bits) == (bits, exponent, prime_bits)


@pytest.mark.parametrize(
    ("command", "content"), [("rsa", private(KEY)), ("rsa -pubin", public(KEY)), ("x509", pem(LEAF))], ids=range(3)
)
def test_openssl_text_gives_the_same_key_as_the_file(command, content):
    text = openssl(f"{command} -text -noout", content)
    assert read_key(text) == read_key(b" ".join(text.split())) == read_key(content)


def test_pkcs12_with_an_empty_password_is_opened():
    assert read_real_key(openssl("pkcs12 -export -nocerts -passout pass:", private(KEY))).p == P


def test_of_keys_that_cost_the_same_the_first_is_taken_but_never_computed_with():
    both = public(KEY) + public(AUTHORITY)
    assert (inspect_key(both).key, inspect_key(both).alike) == (public_of(KEY), 2)
    with pytest.raises(InputError, match="2 different keys"):
        read_real_key(both)
