"""What a workload says of a stage in this space."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cyclescout.common.documents import parse_hex
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys.numbers import BigNumber
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Parameters, Stage, Value
from cyclescout.families.bignum.keys import (
    MAX_MODULUS_BITS,
    MIN_MODULUS_BITS,
    DhGroup,
    ModularKey,
    RsaKeyShape,
    RsaPublicKey,
    ffdhe_group,
)

Flag = Annotated[bool, Field(strict=True)]
_GROUP_FIELDS = ("exponent", "base", "factor")
_PADDINGS = {
    "verify": ("pkcs1", "pss"),
    "encrypt": ("premaster",),
    "private": ("pkcs1", "pss", "premaster"),
    "group": ("premaster",),
}


class ModernStage(Stage):
    operation: Literal["verify", "encrypt", "private", "group"]
    """Nothing is secret in the first; then the message; the RSA key; the exponent and the factor."""
    bits: Annotated[int, Field(strict=True, ge=MIN_MODULUS_BITS, le=MAX_MODULUS_BITS)] = 2048
    public_exponent: BigNumber = 65537
    key: ModularKey | None = None
    """In place of `bits` and `public_exponent`, which choose a seeded RSA key or a group of RFC 7919."""
    key_is_fixed: Flag = True
    """Whether the key is known beforehand, so that its constants can be stored. A peer's is not."""
    padding: Literal["any", "none", "pkcs1", "pss", "premaster"] = "any"
    """What firmware links around the raw operation: a kind of signature, or TLS 1.2's pre-master secret."""
    exponent: Literal["short", "full"] = "short"
    base: Literal["generator", "peer"] = "generator"
    factor: Flag = False
    """Whether the power is multiplied by a message, as in ElGamal."""
    input_hex: Annotated[str, AfterValidator(lambda text: parse_hex(text).hex())] | None = None
    """The message or the base, in place of the seed's."""

    @model_validator(mode="after")
    def _suits_its_operation(self) -> Self:
        is_group = self.operation == "group"
        for name in _GROUP_FIELDS:
            if not is_group and getattr(self, name) != ModernStage.model_fields[name].default:
                raise ValueError(f"{name}: only a group operation has one")
        if self.padding not in (allowed := ("any", "none", *_PADDINGS[self.operation])):
            raise ValueError(f"padding: expected one of {', '.join(allowed)} for the operation {self.operation}")
        if self.key is not None and isinstance(self.key, DhGroup) != is_group:
            wanted, given = ("Diffie-Hellman parameters", "an RSA key")[:: 1 if is_group else -1]
            raise ValueError(f"key: expected {wanted}, not {given}")
        if self.operation == "private" and not isinstance(self.key, RsaKeyShape | None):
            raise ValueError("key: expected a private key's shape, with bits, exponent and prime_bits")
        if self.public_exponent < 3 or self.public_exponent % 2 == 0 or self.public_exponent.bit_length() > self.bits:
            raise ValueError("public_exponent: expected an odd number of at least 3, and no longer than the modulus")
        try:
            length = -(-self.own_key.bits // 8)
        except InputError as error:
            raise ValueError(f"bits: {error}") from None
        if self.input_hex is not None and not 0 < len(self.input_hex) // 2 <= length:
            raise ValueError(f"input_hex: expected 1 to {length} bytes, not {len(self.input_hex) // 2:,}")
        return self

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(self.own_key.parameter_set, self.own_key.bits)

    @property
    def has_secret(self) -> bool:
        return self.operation != "verify"

    def shortened(self) -> Self:
        """A peer's key is no part of the firmware, so all keys of one size and exponent share a link."""
        if self.key_is_fixed or not isinstance(self.key, RsaPublicKey):
            return self
        sizes = {"bits": self.key.bits, "public_exponent": self.key.exponent}
        return self.model_copy(update=sizes | {"key": None, "input_hex": None})

    @property
    def paddings(self) -> tuple[str, ...]:
        """Those that firmware may use. A stage that does not say may use all that its operation has."""
        return tuple(name for name in _PADDINGS[self.operation] if self.padding in (name, "any"))

    @property
    def own_key(self) -> ModularKey:
        if self.key is not None:
            return self.key
        if self.operation == "group":
            return ffdhe_group(self.bits)
        return RsaKeyShape.balanced(self.bits, self.public_exponent)

    @property
    def fixed_parameters(self) -> Parameters:
        fixed: dict[str, Value] = {} if self.key_is_fixed else {"constants": "computed"}
        return fixed if self.operation == "private" else fixed | {"crt": "none", "check": "no", "blinding": "no"}

    @property
    def usual_parameters(self) -> Parameters:
        if self.operation == "verify":
            return {"exponentiation": "binary", "timing": "variable"}
        return {"exponentiation": "binary"} if self.operation == "encrypt" else {}
