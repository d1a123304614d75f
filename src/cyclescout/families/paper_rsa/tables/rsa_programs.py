"""The tables of `rsa/rsa.h`: keys, and programs with the workspace that they need."""

from dataclasses import dataclass, field
from functools import cached_property

from cyclescout.families.bignum.tables.numbers import LIMB_BYTES, constant_limbs, limb_count, number_record
from cyclescout.families.paper_rsa.builds import PAPER_RSA
from cyclescout.families.paper_rsa.tables.multipliers import Multiplier, cache_limbs
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol

ENTRY = "cs_rsa_blocks"
SCANS = {"left-to-right": "cs_modexp_left_to_right", "right-to-left": "cs_modexp_right_to_left"}
RECOMBINATIONS = {
    "none": ("cs_rsa_prepare_plain", "cs_rsa_plain"),
    "src": ("cs_rsa_prepare_gauss", "cs_rsa_gauss"),
    "mrc": ("cs_rsa_prepare_primes", "cs_rsa_garner"),
}


@dataclass(frozen=True)
class RsaExponentiation:
    """A modulus, by its primes, and the exponent to raise blocks to."""

    p: int = field(repr=False)
    q: int = field(repr=False)
    exponent: int = field(repr=False)

    @cached_property
    def n(self) -> int:
        return self.p * self.q

    @cached_property
    def n_bytes(self) -> int:
        return -(-self.n.bit_length() // 8)

    @cached_property
    def limbs(self) -> tuple[int, int, int]:
        """Of n, p and q."""
        return limb_count(self.n), limb_count(self.p), limb_count(self.q)

    @cached_property
    def record(self) -> Record:
        p, q = self.p, self.q
        return Record(
            "cs_rsa_key",
            {
                "n": number_record(self.n),
                "exponent": number_record(self.exponent),
                "n_bytes": self.n_bytes,
                "p": number_record(p),
                "q": number_record(q),
                "p_exponent": number_record(self.exponent % (p - 1)),
                "q_exponent": number_record(self.exponent % (q - 1)),
                "q_inverse": constant_limbs(pow(q, -1, p), limb_count(p)),
            },
        )


@dataclass(frozen=True)
class RsaProgram:
    multiplier: Multiplier
    scan: str
    crt: str
    block_limbs: int
    remembers_blocks: bool
    _workspace_bytes: dict[tuple[int, int, int], int] = field(default_factory=dict, init=False, compare=False)
    """By the lengths of a key's numbers."""

    @cached_property
    def table(self) -> Record:
        prepare, operate = map(Symbol, RECOMBINATIONS[self.crt])
        cached = self.remembers_blocks
        return Record(
            "cs_rsa_program",
            {
                "multiplier": self.multiplier.table,
                "exponentiate": Symbol(SCANS[self.scan]),
                "prepare": Symbol("cs_rsa_prepare_cached") if cached else prepare,
                "operate": Symbol("cs_rsa_cached") if cached else operate,
                "prepare_behind_cache": prepare if cached else None,
                "operate_on_miss": operate if cached else None,
                "block_limbs": self.block_limbs,
            },
        )

    def kept_limbs(self, key: RsaExponentiation) -> int:
        n, p, q = key.limbs
        moduli = sum(map(self.multiplier.kept_limbs, (n,) if self.crt == "none" else (p, q)))
        basis = p + q + n if self.crt == "src" else 0
        return moduli + basis + (cache_limbs(self.block_limbs, n) if self.remembers_blocks else 0)

    def scratch_limbs(self, key: RsaExponentiation) -> int:
        n, p, q = key.limbs
        longest = n if self.crt == "none" else max(p, q)
        exponentiation = longest + self.multiplier.scratch_limbs(longest, self.block_limbs)
        if self.crt == "none":
            return exponentiation
        recombination = 2 * longest + 3 * n + 3 if self.crt == "src" else p + max(2 * p, q) + 1
        return p + q + max(exponentiation, recombination)

    def run(self, key: RsaExponentiation, data: Constant, output: Buffer, expected: bytes, label: str = "") -> Run:
        if key.limbs not in self._workspace_bytes:
            limbs = self.kept_limbs(key) + self.block_limbs + key.limbs[0] + 1 + self.scratch_limbs(key)
            self._workspace_bytes[key.limbs] = limbs * LIMB_BYTES
        workspace = Buffer(self._workspace_bytes[key.limbs])
        call = Call(ENTRY, (self.table, key.record, output, data, len(data.content), workspace))
        return Run(call, output=output, workspace=workspace, expected=expected, label=label, build=PAPER_RSA)
