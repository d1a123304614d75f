"""What a stage gives to the PSA Crypto driver."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PsaOffer:
    part: str
    """Its family's templates are `adapters/psa/PART.c.part` and `readme/psa_PART.md.part`. Both read `stages`."""
    entry_points: tuple[str, ...]
    """Of `cyclescout_psa.h`. For each, the part defines `static psa_status_t PART_ENTRY(const psa_request *)`."""
    service: str
    """In a few words, for the README."""
    refusal: str | None = None
    """Why the driver must not use the stage, and what to do about that."""
