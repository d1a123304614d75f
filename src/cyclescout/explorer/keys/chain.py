"""What a certificate chain asks of the party that checks it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from cyclescout.common.documents import Document, Prose
from cyclescout.explorer.keys.numbers import MAX_MODULUS_BITS, MIN_MODULUS_BITS
from cyclescout.explorer.keys.rsa import USUAL_EXPONENT, RsaPublicKey

MAX_OBJECTS = 32
"""How many keys and certificates one file may hold."""


class ChainLink(Document):
    """One signature to verify: the issuer's, on the subject's certificate."""

    subject: Prose
    issuer: Prose
    algorithm: Prose = "RSA"
    key: RsaPublicKey | None = None
    """The issuer's key, if it is RSA and the issuer's certificate was there."""
    assumed_bits: Annotated[int, Field(ge=MIN_MODULUS_BITS, le=MAX_MODULUS_BITS)] | None = None
    """Without that certificate, the size that the length of an RSA signature implies."""

    @property
    def bits(self) -> int | None:
        """None where the signature is not RSA."""
        return self.key.bits if self.key else self.assumed_bits

    @property
    def exponent(self) -> int | None:
        if self.key:
            return self.key.exponent
        return USUAL_EXPONENT if self.assumed_bits else None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.key is not None) + (self.assumed_bits is not None) != (self.algorithm == "RSA"):
            raise ValueError("an RSA link has either a key or assumed_bits, and any other link has neither")
        return self


class Chain(Document):
    subject: Prose
    """The leaf's name."""
    algorithm: Prose = "RSA"
    key: RsaPublicKey | None = None
    """The leaf's key, if it is RSA."""
    links: Annotated[tuple[ChainLink, ...], Field(max_length=MAX_OBJECTS)] = ()
    """From the leaf upwards. A self-signed root is trusted as it stands, so its own signature is not among them."""
    unused: Annotated[tuple[Prose, ...], Field(max_length=MAX_OBJECTS)] = ()
    """The names of certificates that came with the chain but are not on the leaf's path."""

    @property
    def notes(self) -> list[str]:
        """What is assumed or left out, to be shown with any figure that rests on this chain."""
        notes = [] if self.key else [f"The key of {self.subject} is {self.algorithm}, which is not counted."]
        for link in self.links:
            if link.bits is None:
                notes.append(f"The signature on {link.subject} is {link.algorithm}, which is not counted.")
            elif link.key is None:
                notes.append(
                    f"The certificate of {link.issuer} is absent: its key is assumed to have {link.bits} bits, "
                    f"as its signature does, and the exponent {link.exponent}."
                )
        return notes + [f"The certificate of {name} is not on the leaf's path, and is unused." for name in self.unused]
