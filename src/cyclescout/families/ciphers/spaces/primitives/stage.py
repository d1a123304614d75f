"""What a workload says of a stage whose space is a cipher or a hash."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from cyclescout.common.documents import parse_hex
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Stage
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive

MAX_DATA_BYTES = 4 << 20
"""Of all streams together."""
MAX_IMAGE_BYTES = 16 << 20
"""The same for a plain digest, which has no output as long as its input."""
MAX_STREAMS = 1024
_SHORT_BYTES = 272
"""Whole blocks of any cipher, which end inside a batch and inside a block of any hash."""


class SymmetricStage(Stage):
    mode: Annotated[str, Field(max_length=64), AfterValidator(lambda text: text.strip().lower())] | None = None
    """By default CBC for a block cipher, and the plain digest for a hash."""
    direction: Literal["encrypt", "decrypt"] = "encrypt"
    key_bits: Annotated[int, Field(strict=True)] | None = None
    """By default the primitive's usual length."""
    message_bytes: Annotated[int, Field(strict=True, ge=1, le=MAX_IMAGE_BYTES)] = 4096
    """Of each stream."""
    streams: Annotated[int, Field(strict=True, ge=1, le=MAX_STREAMS)] = 1
    """Independent messages under one key."""
    data_hex: Annotated[str, AfterValidator(lambda text: parse_hex(text).hex())] | None = None
    """The plaintext of all streams, in place of random data."""
    is_public: StrictBool = False
    """For a plain digest: whether anyone may know the data, so that its timing does not matter."""

    @model_validator(mode="after")
    def _suits_its_primitive(self) -> Self:
        primitive, mode = self.primitive, self.chosen_mode
        if mode not in primitive.modes:
            raise ValueError(f"{primitive.title} has no mode {mode!r}. Valid: {', '.join(primitive.modes)}")
        valid = primitive.key_bits_in(mode)
        if self.chosen_key_bits not in valid:
            if not any(valid):
                raise ValueError(f"{primitive.title} takes a key only in the mode hmac")
            raise ValueError(key_refusal(primitive, self.chosen_key_bits, valid))
        if primitive.work == "hash" and self.direction == "decrypt":
            raise ValueError(f"{primitive.title} is a hash, which cannot decrypt")
        if self.is_public and self.takes_key:
            raise ValueError(f"is_public is for a plain digest, and {primitive.title} has a key here")
        total, most = self.streams * self.message_bytes, MAX_DATA_BYTES if self.takes_key else MAX_IMAGE_BYTES
        if total > most:
            raise ValueError(f"expected at most {most:,} bytes in all streams together, not {total:,}")
        if self.data_hex is not None and len(self.data_hex) != 2 * total:
            raise ValueError(f"expected {total:,} bytes of data for its streams, not {len(self.data_hex) // 2:,}")
        if refusal := primitive.refusal(mode, self.message_bytes, self.streams):
            raise ValueError(refusal)
        return self

    @property
    def parameter_set(self) -> ParameterSet:
        return set_of(self.space, self.chosen_key_bits)

    @property
    def has_secret(self) -> bool:
        return not self.is_public

    def shortened(self) -> Self:
        return self.model_copy(update={"message_bytes": _SHORT_BYTES, "data_hex": None})

    @property
    def primitive(self) -> AnyPrimitive:
        return primitives()[self.space]

    @property
    def chosen_mode(self) -> str:
        return self.primitive.default_mode if self.mode is None else self.mode

    @property
    def takes_key(self) -> bool:
        return any(self.primitive.key_bits_in(self.chosen_mode))

    @property
    def chosen_key_bits(self) -> int:
        if self.key_bits is not None:
            return self.key_bits
        return self.primitive.default_key_bits if self.takes_key else 0

    @property
    def decrypting(self) -> bool:
        return self.direction == "decrypt"


def set_of(primitive_name: str, key_bits: int) -> ParameterSet:
    return ParameterSet(f"{primitive_name}-{key_bits}" if key_bits else primitive_name, key_bits)


def key_refusal(primitive: AnyPrimitive, key_bits: int, valid: Sequence[int]) -> str:
    return f"{primitive.title} has no {key_bits}-bit key. Valid: {_listed(valid)}"


def _listed(bits: Sequence[int]) -> str:
    if isinstance(bits, range):
        return f"{bits[0]} to {bits[-1]} in steps of {bits.step}"
    return ", ".join(map(str, bits))
