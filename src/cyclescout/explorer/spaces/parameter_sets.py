"""The sizes at which a space computes. Calibrations and a board's benches are kept by them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ParameterSet:
    name: str
    """Such as `rsa-2048`, `aes-128`, `p256` or `ml-kem-768`."""
    key_bits: int = 0
    """The size by which `--bits` chooses it. 0 for one that only its name chooses."""

    def serves(self, other: "ParameterSet") -> bool:
        """Whether a calibration for this set is one for the other too, as that for a longer key is."""
        return self == other or (self.key_bits > 0 and self.key_bits >= other.key_bits)
