"""Modular exponentiation as a kernel of a study."""

from dataclasses import replace
from random import Random

from cyclescout.explorer.spaces.listing import configurations
from cyclescout.explorer.spaces.space import AxisChoices
from cyclescout.explorer.study.kernels import Kernel, KernelSource, KernelVariant, Sizes
from cyclescout.families.bignum.spaces import Modern
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.bignum.spaces.task import ModernTask

_NAME, _TITLE = "modexp", "Modular exponentiation"
_AXES: AxisChoices = {
    "product": ["schoolbook", "karatsuba"],
    "squaring": ["dedicated"],
    "reduction": ["montgomery"],
    "constants": ["stored"],
    "timing": ["constant"],
    "exponentiation": ["binary"],
    "crt": ["none"],
    "check": ["no"],
}
"""Every looped kernel, with the methods that lead the rankings."""


def _modexp(sizes: Sizes) -> Kernel:
    space, other_input = Modern(), Random(f"contrast {sizes.seed}").randbytes(sizes.bits // 8 - 1)
    stage = ModernStage(name=_NAME, space=space.name, operation="encrypt", bits=sizes.bits)
    contrast = stage.model_copy(update={"input_hex": other_input.hex()})
    tasks = ModernTask(stage, sizes.seed), ModernTask(contrast, sizes.seed)
    variants = tuple(
        KernelVariant(row.config, row.needs, *(replace(task.run(row), paced_by=None) for task in tasks))
        for row in configurations(space, _AXES)
    )
    work = f"A number to the power {stage.public_exponent} modulo {sizes.bits} bits, in constant time"
    return Kernel(_NAME, _TITLE, work, None, space.build, variants)


KERNELS = {_NAME: KernelSource(_TITLE, _modexp)}
