"""What a workload says of a stage in this space."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cyclescout.common.documents import parse_hex
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Stage
from cyclescout.families.bignum.keys import MAX_MODULUS_BITS, MIN_MODULUS_BITS

MAX_DATA_BYTES = 16 << 10


def _odd(exponent: int) -> int:
    if exponent % 2 == 0:
        raise ValueError("expected an odd number")
    return exponent


class RsaBlocksStage(Stage):
    operation: Literal["public", "private"]
    modulus_bits: Annotated[int, Field(strict=True, ge=MIN_MODULUS_BITS, le=MAX_MODULUS_BITS)] = 1024
    public_exponent: Annotated[int, Field(strict=True, ge=3, lt=1 << 63), AfterValidator(_odd)] = 65537
    secret_data: Annotated[bool, Field(strict=True)] = False
    """Whether the data must stay secret, as a message to encrypt must. A private key always must."""
    data_bits: Annotated[int, Field(strict=True, ge=8, le=8 * MAX_DATA_BYTES, multiple_of=8)] | None = None
    """Of random data, drawn from the seed."""
    data_hex: Annotated[str, AfterValidator(lambda text: parse_hex(text).hex())] | None = None
    data_text: str | None = None
    """Taken as UTF-8."""

    @model_validator(mode="after")
    def _has_one_kind_of_data(self) -> Self:
        if [self.data_bits, self.data_hex, self.data_text].count(None) != 2:
            raise ValueError("expected exactly one of data_bits, data_hex and data_text")
        if self.own_data is not None and not 0 < len(self.own_data) <= MAX_DATA_BYTES:
            raise ValueError(f"expected 1 to {MAX_DATA_BYTES:,} bytes of data, not {len(self.own_data):,}")
        return self

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(f"rsa-{self.modulus_bits}", self.modulus_bits)

    @property
    def has_secret(self) -> bool:
        return self.operation == "private" or self.secret_data

    @property
    def own_data(self) -> bytes | None:
        if self.data_hex is not None:
            return bytes.fromhex(self.data_hex)
        return None if self.data_text is None else self.data_text.encode()
