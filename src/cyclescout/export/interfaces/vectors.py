"""Known answers for the byte-string interface, from GMP and RFC 8017."""

from dataclasses import dataclass
from hashlib import sha256
from random import Random

from gmpy2 import powmod

from cyclescout.explorer.keys import DhGroup, RsaPrivateKey
from cyclescout.explorer.spaces.modern.operations import byte_count
from cyclescout.native.calls import Constant, Run

MESSAGE = b"Cyclescout's known answer"
_SHA256_DIGEST_INFO = bytes.fromhex("3031300d060960864801650304020105000420")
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
    operands = {name: each.content for name, each in given.items() if isinstance(each, Constant)}
    return Vectors(_numbers(modulus=group.p), operands, run.expected)


def public_vectors(key: RsaPrivateKey) -> Vectors:
    return _rsa_vectors(key, key.e, _numbers(modulus=key.n, e=key.e), 0)


def private_vectors(key: RsaPrivateKey, random_bytes: int, *, crt: bool) -> Vectors:
    p, q, d = key.p, key.q, key.d
    secrets = _numbers(p=p, q=q, dp=d % (p - 1), dq=d % (q - 1), q_inverse=pow(q, -1, p)) if crt else _numbers(d=d)
    return _rsa_vectors(key, d, _numbers(modulus=key.n, e=key.e) | secrets, random_bytes)


def _numbers(**values: int) -> dict[str, bytes]:
    return {name: value.to_bytes(byte_count(value.bit_length())) for name, value in values.items()}


def _rsa_vectors(key: RsaPrivateKey, exponent: int, numbers: dict[str, bytes], random_bytes: int) -> Vectors:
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
    blinding = {"blinding": random.randbytes(random_bytes)} if random_bytes else {}
    return Vectors(numbers, operands | blinding, power(message, exponent))


def _pss_padded(digest: bytes, salt: bytes, bits: int) -> int:
    seal = sha256(bytes(8) + digest + salt).digest()
    block_bytes = byte_count(bits) - len(seal) - 1
    mask = b"".join(sha256(seal + count.to_bytes(4)).digest() for count in range(block_bytes // len(seal) + 1))
    block = int.from_bytes(b"\1" + salt) ^ int.from_bytes(mask[:block_bytes])
    return int.from_bytes(block.to_bytes(block_bytes) + seal + b"\xbc") % (1 << bits)
