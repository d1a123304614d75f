"""What a workload says of a stage on a curve."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, model_validator

from cyclescout.common.documents import parse_hex
from cyclescout.explorer.spaces.space import Parameters, Stage, Value
from cyclescout.families.curves.curves import CURVES, ED25519, X25519, Curve, Operation
from cyclescout.families.curves.oracles import shared_secret
from cyclescout.families.curves.programs import MOST_FRESH_BYTES
from cyclescout.families.curves.spaces.axes import NONE, unused_axes

MOST_DIGEST_BYTES = 64
_MOST_MESSAGE_BYTES = 1 << 20
_SHORT_MESSAGE_BYTES = 130


class CurveStage(Stage):
    operation: Operation
    fixed_key: StrictBool = False
    """For verifying: whether the key is known when the firmware is built, so that its table may stand in flash."""
    digest_bytes: Annotated[int, Field(strict=True, ge=1, le=MOST_DIGEST_BYTES)] | None = None
    """What ECDSA signs. By default it is as long as the curve's order."""
    message_bytes: Annotated[int, Field(strict=True, ge=1, le=_MOST_MESSAGE_BYTES)] | None = None
    """What Ed25519 signs, and hashes itself. By default 32."""
    fresh_bytes: Annotated[int, Field(strict=True, ge=0, le=MOST_FRESH_BYTES)] = 0
    """Random bytes that ECDSA mixes into its nonce."""
    encoding: Literal["raw", "der"] = "raw"
    """Of ECDSA's signatures. The export has both, and limits count this one."""
    data_hex: Annotated[str, AfterValidator(lambda text: parse_hex(text).hex())] | None = None
    """The peer's value, or what is signed, in place of seeded data."""

    @model_validator(mode="after")
    def _suits_its_curve(self) -> Self:
        curve, operation = self.curve, self.operation
        if operation not in curve.operations:
            raise ValueError(f"{curve.keys.title} cannot {operation}. Valid: {', '.join(curve.operations)}")
        applies = {
            "fixed_key": operation == "verify",
            "digest_bytes": self.is_ecdsa,
            "message_bytes": curve is ED25519,
            "fresh_bytes": self.is_ecdsa and operation == "sign",
            "data_hex": operation != "generate",
        }
        for name in (name for name, is_taken in applies.items() if getattr(self, name) and not is_taken):
            raise ValueError(f"to {operation} with {curve.keys.title} takes no {name}")
        if self.data_hex is not None:
            self._check_data(bytes.fromhex(self.data_hex))
        return self

    def _check_data(self, data: bytes) -> None:
        curve = self.curve
        if self.operation != "agree":
            if len(data) != self.signed_bytes:
                raise ValueError(f"expected {self.signed_bytes:,} bytes to {self.operation}, not {len(data):,}")
            return
        if len(data) != curve.keys.public_bytes or not (curve is X25519 or data[0] == 4):
            form = "" if curve is X25519 else ": 04, x and y"
            raise ValueError(f"expected the peer's value as TLS sends it, in {curve.keys.public_bytes} bytes{form}")
        try:
            shared_secret(curve, (1).to_bytes(curve.keys.secret_bytes), data)
        except ValueError:
            fault = "has small order, so the secret would be all zeros" if curve is X25519 else "is not on the curve"
            raise ValueError(f"the peer's point {fault}") from None

    @property
    def curve(self) -> Curve:
        return CURVES[self.space]

    @property
    def is_ecdsa(self) -> bool:
        return self.operation in ("sign", "verify") and not self.curve.is_edwards

    @property
    def signed_bytes(self) -> int:
        return self.digest_bytes or self.message_bytes or self.curve.keys.secret_bytes

    @property
    def has_secret(self) -> bool:
        return self.operation != "verify"

    def shortened(self) -> Self:
        length = self.message_bytes and min(self.message_bytes, _SHORT_MESSAGE_BYTES)
        return self.model_copy(update={"message_bytes": length, "data_hex": None})

    @property
    def usual_parameters(self) -> Parameters:
        """Those of a portable library."""
        usual: dict[str, Value] = {"hashing": next(iter(self.curve.hash_variants), NONE)}
        if self.operation in ("generate", "sign") and self.curve is not X25519:
            return usual | {"comb": "4x1"}
        return usual | {"base_window": 4}

    @property
    def fixed_parameters(self) -> Parameters:
        unused = unused_axes(self.curve, self.operation, fixed_key=self.fixed_key)
        return {name: NONE for name in unused if self.curve is not X25519 or name == "comb"}
