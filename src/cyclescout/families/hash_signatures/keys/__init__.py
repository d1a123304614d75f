"""Public keys of LMS and HSS, with the SHA-256 parameter sets of RFC 8554."""

from typing import ClassVar, Self

from pydantic import model_validator

from cyclescout.explorer.keys import Key, KeyKind
from cyclescout.explorer.keys.numbers import HexBytes

IDENTIFIER = "1.2.840.113549.1.9.16.3.17"
HSS_KEY_BYTES = 60
MAX_LEVELS = 8
# By their type codes.
_HEIGHTS = {5: 5, 6: 10, 7: 15, 8: 20, 9: 25}
_WINTERNITZ = {1: 1, 2: 2, 3: 4, 4: 8}


class LmsPublicKey(Key):
    kind: ClassVar[str] = "lms"
    bits: ClassVar[int] = 256

    hss: HexBytes
    """RFC 8554, 6.1: the number of levels, the top tree's two type codes, its identifier and its root."""

    @property
    def levels(self) -> int:
        return int.from_bytes(self.hss[:4])

    @property
    def height(self) -> int:
        """Of the top tree. Only a signature tells those of the trees below it."""
        return _HEIGHTS[int.from_bytes(self.hss[4:8])]

    @property
    def winternitz(self) -> int:
        return _WINTERNITZ[int.from_bytes(self.hss[8:12])]

    @property
    def parameter_set(self) -> str:
        return f"lms-h{self.height}-w{self.winternitz}"

    @property
    def description(self) -> str:
        return "LMS key" if self.levels == 1 else f"HSS key of {self.levels} levels"

    @property
    def cost_class(self) -> object:
        return self.levels, self.parameter_set

    def summary(self, *, private: bool) -> list[str]:
        tree = "LMS public key" if self.levels == 1 else f"HSS public key of {self.levels} levels, the top one"
        return [f"{tree} of height {self.height}, Winternitz parameter {self.winternitz}"]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.hss) != HSS_KEY_BYTES or not 1 <= self.levels <= MAX_LEVELS:
            raise ValueError(f"an HSS key has {HSS_KEY_BYTES} bytes and 1 to {MAX_LEVELS} levels. Copy it again")
        if int.from_bytes(self.hss[4:8]) not in _HEIGHTS or int.from_bytes(self.hss[8:12]) not in _WINTERNITZ:
            raise ValueError("its type codes are not those of RFC 8554. Bring a key with SHA-256 and 32-byte hashes")
        return self


KINDS = (KeyKind("lms", "LMS", (LmsPublicKey,), signatures={IDENTIFIER: "lms"}),)
