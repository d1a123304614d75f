"""Known answers for the byte-string interface, from GMP and RFC 8017."""

from dataclasses import dataclass
from hashlib import sha256
from random import Random

from gmpy2 import iroot, is_prime, powmod

from cyclescout.families.bignum.keys import DhGroup, RsaPrivateKey
from cyclescout.families.bignum.spaces.operations import byte_count
from cyclescout.native.calls import Constant, Run

MESSAGE = b"Cyclescout's known answer"
_SHA256_DIGEST_INFO = bytes.fromhex("3031300d060960864801650304020105000420")
_TLS_1_2 = b"\3\3"
_DIGEST_BYTES = sha256().digest_size


@dataclass(frozen=True)
class Vectors:
    numbers: dict[str, bytes]
    """By the fields of `cyclescout_numbers`."""
    operands: dict[str, bytes]
    answer: bytes


def group_vectors(group: DhGroup, run: Run) -> Vectors:
    """The row's own operands, which are seeded."""
    _, _, _, base, _, exponent, factor, _ = run.call.arguments
    given = {"input": base, "exponent": exponent, "factor": factor}
    assert run.expected
    operands = {name: operand.content for name, operand in given.items() if isinstance(operand, Constant)}
    shared = int(powmod(int.from_bytes(operands["input"]), int.from_bytes(operands["exponent"]), group.p))
    return Vectors(_numbers(modulus=group.p), operands | _numbers(premaster=shared), run.expected)


def public_vectors(key: RsaPrivateKey, *, encrypts: bool) -> Vectors:
    more = _premaster_operands(key, "premaster", "filling", "encrypted") if encrypts else {}
    return _rsa_vectors(key, key.e, _numbers(modulus=key.n, e=key.e), more)


def private_vectors(key: RsaPrivateKey, random_bytes: int, *, crt: bool) -> Vectors:
    p, q, d = key.p, key.q, key.d
    secrets = _numbers(p=p, q=q, dp=d % (p - 1), dq=d % (q - 1), q_inverse=pow(q, -1, p)) if crt else _numbers(d=d)
    more = _premaster_operands(key, "premaster", "substitute", "encrypted")
    if random_bytes:
        more["blinding"] = Random("blinding").randbytes(random_bytes)
    return _rsa_vectors(key, d, _numbers(modulus=key.n, e=key.e) | secrets, more)


def root_fractions(degree: int, count: int) -> list[int]:
    """The constants of the cases' SHA-256: the first 32 bits after the point, of the roots of the first primes."""
    primes = [number for number in range(312) if is_prime(number)][:count]
    return [int(iroot(prime << 32 * degree, degree)[0]) % (1 << 32) for prime in primes]


def _premaster_operands(key: RsaPrivateKey, *names: str) -> dict[str, bytes]:
    random, length = Random("pre-master secret"), byte_count(key.bits)
    premaster, substitute = (_TLS_1_2 + random.randbytes(46) for _ in range(2))
    filling = bytes(random.randrange(1, 256) for _ in range(length - len(premaster) - 3))
    encrypted = int(powmod(int.from_bytes(b"\2" + filling + b"\0" + premaster), key.e, key.n)).to_bytes(length)
    operands = {"premaster": premaster, "substitute": substitute, "filling": filling, "encrypted": encrypted}
    return {name: operands[name] for name in names}


def _numbers(**values: int) -> dict[str, bytes]:
    return {name: value.to_bytes(byte_count(value.bit_length())) for name, value in values.items()}


def _rsa_vectors(key: RsaPrivateKey, exponent: int, numbers: dict[str, bytes], more: dict[str, bytes]) -> Vectors:
    random, length, digest = Random("known answers"), byte_count(key.bits), sha256(MESSAGE).digest()

    def power(base: int, exponent: int) -> bytes:
        return int(powmod(base, exponent, key.n)).to_bytes(length)

    message = random.randrange(key.n)
    salt = random.randbytes(min(_DIGEST_BYTES, byte_count(key.bits - 1) - _DIGEST_BYTES - 2))
    pkcs1 = b"\1" + (b"\0" + _SHA256_DIGEST_INFO + digest).rjust(length - 2, b"\xff")
    operands = {
        "input": message.to_bytes(length),
        "digest": digest,
        "salt": salt,
        "pkcs1": power(int.from_bytes(pkcs1), key.d),
        "pss": power(_pss_padded(digest, salt, key.bits - 1), key.d),
    }
    return Vectors(numbers, operands | more, power(message, exponent))


def _pss_padded(digest: bytes, salt: bytes, bits: int) -> int:
    seal = sha256(bytes(8) + digest + salt).digest()
    block_bytes = byte_count(bits) - len(seal) - 1
    mask = b"".join(sha256(seal + count.to_bytes(4)).digest() for count in range(block_bytes // len(seal) + 1))
    block = int.from_bytes(b"\1" + salt) ^ int.from_bytes(mask[:block_bytes])
    return int.from_bytes(block.to_bytes(block_bytes) + seal + b"\xbc") % (1 << bits)
