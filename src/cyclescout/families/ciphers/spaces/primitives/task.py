"""A stage with its key and data, and the answer for them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from cyclescout.explorer.spaces.space import Concern, Configuration, Task
from cyclescout.families.ciphers.spaces.primitives.stage import MAX_DATA_BYTES, SymmetricStage
from cyclescout.families.ciphers.spaces.primitives.variants import concerns_of, variant_of
from cyclescout.families.ciphers.symmetric.declaration import Message, Variant
from cyclescout.native.calls import Record, Run

SECRET_CASES = 4
SECRET_BYTES = 272
"""Of a message in the test of constant time."""


def is_hashing(routine: str) -> bool:
    """By the library's names: padding, HMAC, and an AEAD's tag."""
    return routine.startswith(("cs_hash_", "cs_hmac", "cs_absorb_")) or routine.endswith(("_tag", "_mac"))


class SymmetricTask(Task):
    def __init__(self, stage: SymmetricStage, seed: int | str) -> None:
        self.stage = stage
        self.key_bits = stage.chosen_key_bits
        self.data_bytes = stage.streams * stage.message_bytes
        self._primitive = stage.primitive
        self._seed = seed

    @cached_property
    def case(self) -> tuple[Message, bytes]:
        """The stage's message, and the oracle's answer."""
        return self._drawn("data", self.stage.message_bytes)

    @cached_property
    def _other_cases(self) -> list[tuple[Message, bytes]]:
        return [self._drawn(f"secret {number}", SECRET_BYTES) for number in range(SECRET_CASES)]

    def _drawn(self, purpose: str, most_bytes: int) -> tuple[Message, bytes]:
        stage, random = self.stage, Random(f"{purpose} {self._seed} {self.stage.name}")
        sizes = (self.key_bits // 8, min(stage.message_bytes, most_bytes), stage.streams)
        message = self._primitive.random_message(random, stage.chosen_mode, *sizes)
        if stage.data_hex is not None and purpose == "data":
            message = replace(message, data=bytes.fromhex(stage.data_hex))
        result = self._primitive.expected(message)
        return (replace(message, data=result, decrypting=True), message.data) if stage.decrypting else (message, result)

    def variant(self, configuration: Configuration) -> Variant:
        return variant_of(self._primitive, configuration.parameters)

    def table(self, configuration: Configuration) -> Record:
        use = (self.stage.chosen_mode, self.stage.decrypting, self.key_bits // 8)
        return self._primitive.program(self.variant(configuration), *use).table

    def run(self, configuration: Configuration) -> Run:
        label = f"{configuration.config} in stage {self.stage.name}"
        return self._primitive.run(self.variant(configuration), *self.case, label)

    def secret_runs(self, configuration: Configuration) -> list[Run]:
        if not self.stage.has_secret:
            return []
        variant = self.variant(configuration)
        return [self._primitive.run(variant, *case, configuration.config) for case in self._other_cases]

    def key_setup(self, configuration: Configuration) -> Run | None:
        call = self._primitive.key_setup(self.variant(configuration), self.case[0])
        return Run(call, build=self._primitive.build) if call else None

    def runs_by_length(self, configuration: Configuration, lengths: Sequence[int]) -> dict[int, Run]:
        stage, primitive, random, runs = self.stage, self._primitive, Random("lengths"), {}
        for size in lengths:
            if size * stage.streams <= MAX_DATA_BYTES and not primitive.refusal(stage.chosen_mode, size, stage.streams):
                message = primitive.random_message(random, stage.chosen_mode, self.key_bits // 8, size, stage.streams)
                message = primitive.to_decrypt(message) if stage.decrypting else message
                runs[size * stage.streams] = primitive.run(self.variant(configuration), message)
        return runs

    def is_hashing(self, routine: str) -> bool:
        return is_hashing(routine)

    def concerns(self, configuration: Configuration) -> list[Concern]:
        found = concerns_of(self._primitive, self.variant(configuration), self.stage.chosen_mode, self.key_bits)
        return [concern for concern in found if self.stage.has_secret or not concern.is_secret_lookup]
