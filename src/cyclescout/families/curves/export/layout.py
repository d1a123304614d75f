"""What `cyclescout key pack` writes for a stage on a curve."""

from typing import Self

from pydantic import model_validator

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import read_real_key
from cyclescout.explorer.keys.named import NamedPrivateKey, NamedPublicKey
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.curves.curves import CURVES, Operation
from cyclescout.families.curves.fields import variants_of
from cyclescout.families.curves.groups import Edwards
from cyclescout.families.curves.oracles import signing_key
from cyclescout.families.curves.programs import Program


class CurveKeyLayout(KeyLayout):
    operation: Operation
    field: str | None = None
    comb: str | None = None
    """With `field`, the shape and the form of a verifying key's table."""

    @model_validator(mode="after")
    def _is_offered(self) -> Self:
        curve = CURVES[self.space]
        is_known = self.comb in curve.combs and self.field in variants_of(curve.group.prime)
        if self.operation not in curve.operations or (self.comb and not is_known):
            raise ValueError(f"expected those of a row of {curve.name}. Export it again")
        return self

    @property
    def is_private(self) -> bool:
        return self.operation != "verify"

    def pack(self, content: bytes, source: str) -> bytes:
        curve, key = CURVES[self.space], read_real_key(content, source)
        if not isinstance(key, NamedPrivateKey | NamedPublicKey) or key.parameter_set != curve.name:
            raise InputError(f"Stage {self.stage} takes a key of {curve.keys.title}, and {source} holds another kind.")
        if self.is_private:
            if not isinstance(key, NamedPrivateKey):
                raise InputError(f"Stage {self.stage} needs a private key, and {source} holds a public one.")
            return signing_key(curve, key.secret)
        public = key.public if isinstance(key, NamedPrivateKey) else key
        assert public
        group = curve.group
        if isinstance(group, Edwards):
            point = group.decode(public.encoded)
            # A comb takes its scalar modulo the order.
            if not point[0] or group.times(group.order.value, point) != (0, 1):
                raise InputError(f"{source} is no key that a seed gives: its point does not have the curve's order.")
        if not (self.comb and self.field):
            return public.encoded
        program = Program(curve, "verify", variants_of(group.prime)[self.field], "power", curve.combs[self.comb])
        return program.verifying_key(public.encoded).content
