"""What a stage would ask of a public-key unit."""

from dataclasses import dataclass

from cyclescout.explorer.pipeline.candidates import Candidates
from cyclescout.families.bignum.spaces.concerns import key_concerns
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.paper_rsa.spaces.stage import RsaBlocksStage
from cyclescout.native.targets.accelerator import Operation

DECLARED_EXPONENT = 65537
"""Every figure for RSA is taken to be for this public exponent."""
_OF_OTHER_SCHEMES: dict[str, Operation] = {
    "generate": "multiply",
    "agree": "multiply",
    "sign": "sign",
    "verify": "verify",
}


@dataclass(frozen=True, slots=True)
class UnitJob:
    parameter_set: str
    operation: Operation
    count: int = 1
    has_other_exponent: bool = False
    """Its time is then not the declared one."""
    weaknesses: tuple[str, ...] = ()


def job_of(candidates: Candidates) -> UnitJob | None:
    """None for a stage that is no public-key operation."""
    stage = candidates.stage
    own = stage.parameter_set
    if isinstance(stage, ModernStage):
        weaknesses = tuple(concern.warning for concern in key_concerns(stage.operation, own.key_bits))
        if stage.operation == "group":
            return UnitJob(own.name, "private", weaknesses=weaknesses)
        return _rsa(own.name, stage.operation, getattr(stage.own_key, "exponent", None), 1, weaknesses)
    if isinstance(stage, RsaBlocksStage):
        weaknesses = tuple(concern.warning for concern in key_concerns(stage.operation, own.key_bits))
        blocks = -(-8 * candidates.task.data_bytes // own.key_bits)
        return _rsa(own.name, stage.operation, stage.public_exponent, blocks, weaknesses)
    operation = _OF_OTHER_SCHEMES.get(getattr(stage, "operation", ""))
    return UnitJob(own.name, operation) if operation else None


def _rsa(parameter_set: str, operation: str, exponent: int | None, count: int, weaknesses: tuple[str, ...]) -> UnitJob:
    if operation == "private":
        return UnitJob(parameter_set, "private", count, weaknesses=weaknesses)
    return UnitJob(parameter_set, "public", count, exponent != DECLARED_EXPONENT, weaknesses)
