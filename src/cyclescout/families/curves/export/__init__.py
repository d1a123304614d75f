"""The checked interface of a stage on a curve."""

from functools import cached_property

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function
from cyclescout.export.interfaces.psa_offer import PsaOffer
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.curves.curves import ED25519
from cyclescout.families.curves.export import agreement, signatures
from cyclescout.families.curves.export.layout import CurveKeyLayout
from cyclescout.families.curves.export.psa import PsaCurve, offer_of
from cyclescout.families.curves.oracles import signing_key
from cyclescout.families.curves.spaces.task import CurveTask

SUFFIXES = ("generate", "agree", "sign", "sign_der", "expand", "verify", "verify_der")
_TITLES = {"generate": "Key pairs", "agree": "Key agreement", "sign": "Signing", "verify": "Verification"}


class CurveInterface(ByteStringInterface):
    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, CurveTask)
        stage, case = self._stage, self._case = chosen.task.stage, chosen.task.case
        self._program = chosen.task.program(chosen.configuration)
        self.operation = stage.operation
        self.title = f"{_TITLES[stage.operation]} with {stage.curve.keys.title}"
        if stage.operation == "verify":
            self.packed_key_bytes = len(self._program.verifying_key(case.public_key).content)
        else:
            self.packed_key_bytes = len(signing_key(stage.curve, case.secret))
        self.key_is_fixed = stage.fixed_key or stage.operation == "sign"
        if stage.is_ecdsa:
            self.source_parts = ("stages/ecdsa.c.part",)
            self.called_routines = ("cs_ecdh_generate",) if stage.operation == "sign" else ()

    @cached_property
    def layout(self) -> KeyLayout | None:
        """A key that is drawn afresh for each exchange is never packed."""
        if self._stage.key_from == "seed" and self._stage.operation in ("generate", "agree"):
            return None
        program = self._program
        shape = {"field": program.field.name, "comb": program.comb.name} if program.comb and self.stored_bytes else {}
        return CurveKeyLayout(
            stage=self.name, identifier=self.identifier, space=self.space, operation=program.operation, **shape
        )

    @property
    def psa_offer(self) -> PsaOffer | None:
        return offer_of(self._stage.curve, self._program)

    @property
    def psa_curve(self) -> PsaCurve:
        return PsaCurve.of(self._stage.curve)

    @property
    def shared_templates(self) -> list[str]:
        der = ["src/api/ecdsa_der.h", "src/api/ecdsa_der.c"] if self._stage.is_ecdsa else []
        return [*super().shared_templates, *der]

    def describe_functions(self) -> list[Function]:
        case, program, encoding = self._case, self._program, self._stage.encoding
        match program.operation:
            case "generate":
                return [agreement.generate(case, program.entry)]
            case "agree":
                return [agreement.agree(case, program.entry)]
            case "sign":
                return (
                    signatures.ed25519_signing(case)
                    if case.curve is ED25519
                    else signatures.ecdsa_signing(case, encoding)
                )
        if case.curve is ED25519:
            return signatures.ed25519_verifying(case, program)
        return signatures.ecdsa_verifying(case, program, encoding)


interface_for = CurveInterface


def key_layout_type(space_name: str) -> type[KeyLayout]:
    return CurveKeyLayout
