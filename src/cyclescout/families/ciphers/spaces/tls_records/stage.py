"""What a workload says of a stage of TLS records."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool

from cyclescout.explorer.spaces.space import Stage
from cyclescout.families.ciphers.spaces.primitives.stage import MAX_DATA_BYTES

_RSA_PREMASTER_BYTES = 48


class TlsRecordsStage(Stage):
    session_bytes: Annotated[int, Field(strict=True, ge=1, le=MAX_DATA_BYTES)] = 32 << 10
    """Of application data, in both directions together."""
    received_percent: Annotated[int, Field(strict=True, ge=0, le=100)] = 50
    record_bytes: Annotated[int, Field(strict=True, ge=16, le=16 << 10, multiple_of=4)] = 16 << 10
    """The most data in one record."""
    role: Literal["client", "server"] = "client"
    key_exchange: Literal["rsa", "dhe", "ecdhe"] | None = None
    """If it is stated, only the suites that TLS has for it are ranked."""
    group_bits: Annotated[int, Field(strict=True, ge=8, le=1 << 16)] = 2048
    """With DHE, the pre-master secret is as long as the group's prime."""
    curve: Literal["x25519", "p256", "p384"] = "x25519"
    """With ECDHE, it is as long as a coordinate."""
    resumed: StrictBool = False
    """Then the master secret is known already."""
    extended_master_secret: StrictBool = True
    encrypt_then_mac: StrictBool = True

    @property
    def premaster_bytes(self) -> int:
        """0 if there is none."""
        if self.resumed:
            return 0
        if self.key_exchange == "ecdhe":
            return 48 if self.curve == "p384" else 32
        return -(-self.group_bits // 8) if self.key_exchange == "dhe" else _RSA_PREMASTER_BYTES
