"""One operation with all its operands, and gmpy2's answer for them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from gmpy2 import powmod

from cyclescout.families.bignum.builds import MODERN
from cyclescout.families.bignum.keys import RsaPrivateKey
from cyclescout.families.bignum.tables.pk_programs import PkProgram, PowerKey, PrivateKey
from cyclescout.families.bignum.tables.ring_methods import Modulus
from cyclescout.native.calls import Buffer, Call, Constant, Run


def byte_count(bits: int) -> int:
    return -(-bits // 8)


class Operation(ABC):
    """Its operands may be a user's secrets, so it is no dataclass and shows none of them."""

    def __init__(self, modulus: Modulus, base: int, answer: int) -> None:
        self.modulus = modulus
        self.length = byte_count(modulus.bits)
        self._input = Constant(base.to_bytes(self.length))
        self._output = Buffer(self.length)
        self._expected = int(answer).to_bytes(self.length)

    def run(self, program: PkProgram, label: str = "") -> Run:
        call = self._call(program)
        workspace = call.arguments[-1]
        assert isinstance(workspace, Buffer)
        pacer = program.ring.multiplier
        return Run(call, (), self._output, workspace, self._expected, label, build=MODERN, paced_by=pacer)

    def moduli(self, program: PkProgram) -> Sequence[Modulus]:
        """Those that the program exponentiates by."""
        return (self.modulus,)

    @abstractmethod
    def _call(self, program: PkProgram) -> Call: ...


class PublicOperation(Operation):
    def __init__(self, n: int, e: int, message: int) -> None:
        super().__init__(Modulus(n), message, powmod(message, e, n))
        self._key = PowerKey(self.modulus, e, is_secret=False)

    def _call(self, program: PkProgram) -> Call:
        return program.public_call(self._key, self._output, self._input)


class PrivateOperation(Operation):
    def __init__(self, key: RsaPrivateKey, message: int, blinding: bytes) -> None:
        self._key = PrivateKey(key.e, key.d, key.p, key.q)
        self._blinding = Constant(blinding)
        super().__init__(self._key.public.modulus, message, powmod(message, key.d, key.n))

    def moduli(self, program: PkProgram) -> Sequence[Modulus]:
        if not program.crt:
            return (self.modulus,)
        return (self._key.p.modulus, self._key.q.modulus, *[self.modulus] * program.checks)

    def _call(self, program: PkProgram) -> Call:
        return program.private_call(self._key, self._output, self._input, self._blinding)


class GroupOperation(Operation):
    def __init__(self, p: int, base: int, exponent: int, exponent_bits: int, factor: int | None) -> None:
        super().__init__(Modulus(p), base, powmod(base, exponent, p) * (1 if factor is None else factor) % p)
        self._exponent_bits = exponent_bits
        self._exponent = Constant(exponent.to_bytes(byte_count(exponent_bits)))
        self._factor = None if factor is None else Constant(factor.to_bytes(self.length))

    def _call(self, program: PkProgram) -> Call:
        operands = self._input, self._exponent, self._factor
        return program.group_call(self.modulus, self._exponent_bits, self._output, *operands)
