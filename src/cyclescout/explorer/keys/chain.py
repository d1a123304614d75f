"""What a certificate chain asks of the party that checks it."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from cyclescout.common.documents import MAX_DOCUMENT_BYTES, Document, Name, Prose
from cyclescout.explorer.keys.kinds import AnyKey, Key, key_kinds

MAX_OBJECTS = 32
"""How many keys and certificates one file may hold."""

_Length = Annotated[int, Field(ge=1, le=MAX_DOCUMENT_BYTES)]


class ChainLink(Document):
    """One signature to verify: the issuer's, on the subject's certificate.

    A result of version 0.1.0 has no scheme, hash or lengths.
    """

    subject: Prose
    issuer: Prose
    algorithm: Prose = "RSA"
    """That of the issuer's key."""
    key: AnyKey | None = None
    """The issuer's key, if its certificate was there and a family has its kind."""
    assumed_bits: int | None = None
    """Without that certificate, the size that the length of the signature implies."""
    scheme: Name | None = None
    """Such as `rsa-pss` or `ecdsa`."""
    hash: Name | None = None
    """Such as `sha256`. None where the scheme leaves no choice."""
    signed_bytes: _Length | None = None
    signature_bytes: _Length | None = None
    certificate_bytes: _Length | None = None
    """The subject's certificate, in DER."""

    @property
    def signer(self) -> Key | None:
        """The issuer's key, or the shape that is assumed for it. None where the signature cannot be counted."""
        if self.assumed_bits is None:
            return self.key
        return next((kind.shape_of(self.assumed_bits) for kind in key_kinds() if kind.title == self.algorithm), None)

    @property
    def bits(self) -> int | None:
        return self.key.bits if self.key else self.assumed_bits

    @property
    def exponent(self) -> int | None:
        return getattr(self.signer, "exponent", None)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.assumed_bits is not None and (self.key or not self.signer):
            raise ValueError("assumed_bits is only for a link of a known algorithm that has no key")
        return self


class Chain(Document):
    subject: Prose
    """The leaf's name."""
    algorithm: Prose = "RSA"
    key: AnyKey | None = None
    """The leaf's key, if a family has its kind."""
    links: Annotated[tuple[ChainLink, ...], Field(max_length=MAX_OBJECTS)] = ()
    """From the leaf upwards. A self-signed root is trusted as it stands, so its own signature is not among them."""
    unused: Annotated[tuple[Prose, ...], Field(max_length=MAX_OBJECTS)] = ()
    """The names of certificates that came with the chain but are not on the leaf's path."""
    certificate_bytes: _Length | None = None
    """The leaf's certificate, in DER. It is sent even if it is self-signed, and so is in no link."""

    @property
    def notes(self) -> list[str]:
        """What is assumed or left out, to be shown with any figure that rests on this chain."""
        notes = [] if self.key else [f"The key of {self.subject} is {self.algorithm}, which is not counted."]
        for link in self.links:
            if link.signer is None:
                notes.append(f"The signature on {link.subject} is {link.algorithm}, which is not counted.")
            elif link.key is None:
                exponent = f", and the exponent {link.exponent}" if link.exponent else ""
                notes.append(
                    f"The certificate of {link.issuer} is absent: its key is assumed to have {link.bits} bits, "
                    f"as its signature does{exponent}."
                )
        return notes + [f"The certificate of {name} is not on the leaf's path, and is unused." for name in self.unused]
