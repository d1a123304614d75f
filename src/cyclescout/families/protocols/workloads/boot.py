"""A boot loader hashes an image, and verifies a signature on the digest."""

from collections.abc import Sequence

from pydantic import BaseModel

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Chain
from cyclescout.explorer.workloads.keying import KeyedStage
from cyclescout.explorer.workloads.protocols import Account, Protocol, Values
from cyclescout.families.protocols.workloads.filling import DIGEST_BYTES, filled, terms_from
from cyclescout.families.protocols.workloads.schemes import signature_of

_HASH, _VERIFY = "hash-image", "verify-image"


class _Terms(BaseModel):
    hash: str = "auto"


class Boot(Protocol):
    def completed(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> list[KeyedStage]:
        named = {keyed.stage.name: keyed for keyed in stages}
        if _HASH not in named:
            raise InputError(f"The protocol secure-boot needs a stage named {_HASH}.")
        if _VERIFY not in named:
            return list(stages)
        if terms_from(_Terms, values).hash == "auto" and named[_HASH].stage.space == "sha256":
            named[_HASH] = filled(named[_HASH], space=signature_of(named[_VERIFY].stage).hash)
        if (digest_bytes := DIGEST_BYTES.get(named[_HASH].stage.space)) is None:
            raise InputError(f"Stage {_HASH} of the protocol secure-boot must be a hash: {', '.join(DIGEST_BYTES)}.")
        length = "message_bytes" if signature_of(named[_VERIFY].stage).is_pure else "digest_bytes"
        named[_VERIFY] = filled(named[_VERIFY], **{length: digest_bytes})
        return [named[keyed.stage.name] for keyed in stages]

    def account(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> Account:
        named = {keyed.stage.name: keyed.stage for keyed in stages}
        if _VERIFY not in named:
            return Account({})
        signature = signature_of(named[_VERIFY])
        fact = (
            f"The key of {signature.title} has {signature.key_bytes:,} bytes, "
            f"and its signature {signature.signature_bytes:,}."
        )
        # A collision of two images forges a signature, however strong the scheme is.
        collision_bits = 4 * DIGEST_BYTES[named[_HASH].space]
        note = f"The image's hash limits the security to {collision_bits} bits."
        notes = (note,) if collision_bits < signature.security_bits else ()
        scheme = signature.scheme([name for name in named if name != _HASH])
        return Account({"signature": scheme}, facts=(fact,), notes=notes)
