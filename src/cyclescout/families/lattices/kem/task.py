"""A stage of ML-KEM with its keys and data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Literal

from pydantic import StrictBool

from cyclescout.explorer.keys.numbers import HexBytes
from cyclescout.explorer.pipeline.costing.rounds import Rounds, Spread
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Stage, Task
from cyclescout.families.lattices.kem import oracle
from cyclescout.families.lattices.kem.parameters import KEM_SETS, KemSet
from cyclescout.families.lattices.kem.tables import KEM_BUILD, SEEDS_AT, Operation, program_table, workspace_bytes
from cyclescout.families.lattices.polynomials import SEED_BYTES
from cyclescout.families.lattices.variants import Variant
from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Run

_SLOW_EXTRA_BLOCKS = 1
"""At every level, more than 1 % of the keys need one more block for their matrix, and fewer than 1 % need two."""


class KemStage(Stage):
    operation: Operation = "decapsulate"
    level: Literal[512, 768, 1024] = 768
    checks_key: StrictBool = False
    """Whether each decapsulation begins with the hash check of its key."""
    fixed_key: StrictBool = False
    peer_value: HexBytes | None = None
    """The key to encapsulate to, or the ciphertext to decapsulate."""

    @property
    def scheme(self) -> KemSet:
        return KEM_SETS[self.level]

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(self.scheme.name)


@dataclass(frozen=True, repr=False)
class Exchange:
    """What the three operations take and give."""

    seed: bytes
    private_key: bytes
    public_key: bytes
    random: bytes
    ciphertext: bytes
    secret: bytes

    @classmethod
    def of(cls, scheme: KemSet, seed: bytes, random: bytes) -> "Exchange":
        """`seed` may be the decapsulation key itself."""
        private_key = oracle.expanded_key(scheme, seed)
        public_key = scheme.public_key_in(private_key)
        return cls(seed, private_key, public_key, random, *oracle.encapsulate(scheme, public_key, random))


class KemTask(Task):
    data_bytes = SEED_BYTES

    def __init__(self, stage: KemStage, seed: int, secret: bytes | None = None) -> None:
        self.stage, self.scheme = stage, stage.scheme
        self._seed, self._secret = seed, secret

    @cached_property
    def exchange(self) -> Exchange:
        """On the user's key and input, where they are given."""
        scheme, own, given = self.scheme, self._typical, self.stage.peer_value
        if self._secret:
            own = Exchange.of(scheme, self._secret, own.random)
        if given is None:
            return own
        if self.stage.operation == "encapsulate":
            return Exchange(b"", b"", given, own.random, *oracle.encapsulate(scheme, given, own.random))
        return Exchange(b"", own.private_key, b"", b"", given, oracle.decapsulate(scheme, own.private_key, given))

    def table(self, configuration: Configuration) -> Record:
        return program_table(self.scheme, self.stage.operation, Variant.of(configuration))

    def run(self, configuration: Configuration) -> Run:
        return self.run_on(configuration, self.exchange)

    def rounds(self, configuration: Configuration) -> Rounds:
        typical = self.run_on(configuration, self._typical)
        if self.stored_bytes(configuration):
            return Rounds(typical)
        return Spread(typical, slow=self.run_on(configuration, self._slow))

    def stored_bytes(self, configuration: Configuration) -> int:
        return self.scheme.matrix_bytes if configuration.parameters["matrix"] == "stored" else 0

    def key_for(self, configuration: Configuration, key: bytes) -> bytes:
        return oracle.with_matrix(self.scheme, key) if self.stored_bytes(configuration) else key

    def _key_argument(self, configuration: Configuration, key: bytes) -> Constant:
        return Constant(self.key_for(configuration, key), is_in_flash=self.stored_bytes(configuration) > 0)

    def run_on(self, configuration: Configuration, exchange: Exchange) -> Run:
        routine = f"cs_kem_{self.stage.operation}"
        given: tuple[Argument, ...]
        if self.stage.operation == "generate":
            expected, given = exchange.private_key, (Constant(exchange.seed),)
        elif self.stage.operation == "encapsulate":
            expected = exchange.ciphertext
            key = self._key_argument(configuration, exchange.public_key)
            given = (Buffer(SEED_BYTES), key, Constant(exchange.random))
        else:
            expected = exchange.secret
            given = (self._key_argument(configuration, exchange.private_key), Constant(exchange.ciphertext))
            routine += "_checked" if self.stage.checks_key else ""
        output, workspace = Buffer(len(expected)), self._workspace(configuration)
        call = Call(routine, (self.table(configuration), output, *given, workspace))
        return Run(call, (), output, workspace, expected, configuration.config, KEM_BUILD)

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        """The public key's matrix stays the same. Generation therefore starts after G, which makes that seed too."""
        if self.stage.operation != "generate":
            return [self.run_on(configuration, exchange) for exchange in self._other_secrets]
        runs, matrix_seed = [], self._typical.public_key[-SEED_BYTES:]
        for exchange in self._other_secrets:
            workspace = self._workspace(configuration, bytes(SEEDS_AT) + matrix_seed + exchange.random)
            key = Buffer(self.scheme.private_bytes)
            expected = oracle.derive(self.scheme, matrix_seed, exchange.random) + bytes(SEED_BYTES)
            call = Call("cs_kem_derive", (self.table(configuration), key, workspace))
            # A meter would paint over the seeds if it knew this buffer as the workspace.
            runs.append(Run(call, (), key, None, expected, configuration.config, KEM_BUILD))
        return runs

    def _workspace(self, configuration: Configuration, content: bytes = b"") -> Buffer:
        return Buffer(workspace_bytes(self.scheme, self.stage.operation, Variant.of(configuration)), content)

    @cached_property
    def _typical(self) -> Exchange:
        return self._seeded(0)

    @cached_property
    def _slow(self) -> Exchange:
        return self._seeded(_SLOW_EXTRA_BLOCKS)

    def _seeded(self, extra_blocks: int) -> Exchange:
        random = Random(f"ml-kem {self._seed}")
        while True:
            seed = random.randbytes(2 * SEED_BYTES)
            if oracle.extra_blocks(self.scheme, oracle.key_seeds(self.scheme, seed)[0]) == extra_blocks:
                return Exchange.of(self.scheme, seed, random.randbytes(SEED_BYTES))

    @cached_property
    def _other_secrets(self) -> list[Exchange]:
        """Three messages. To decapsulate, the last has another secret vector and z, so that it is rejected."""
        scheme, typical, random = self.scheme, self._typical, Random(f"ml-kem secrets {self._seed}")
        zeros, ones = (Exchange.of(scheme, typical.seed, bytes([byte]) * SEED_BYTES) for byte in (0, 255))
        if self.stage.operation != "decapsulate":
            return [typical, zeros, ones]
        other = oracle.generate(scheme, random.randbytes(2 * SEED_BYTES))
        key = (
            other[: scheme.vector_bytes] + typical.private_key[scheme.vector_bytes : -SEED_BYTES] + other[-SEED_BYTES:]
        )
        rejection = oracle.decapsulate(scheme, key, ones.ciphertext)
        return [typical, zeros, Exchange(b"", key, b"", b"", ones.ciphertext, rejection)]
