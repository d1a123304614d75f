"""The Thumb instruction sets of Arm's Cortex-M cores, from Armv6-M to Armv8-M Mainline."""

import re
from functools import partial

from unicorn import arm_const, unicorn_const

from cyclescout.native.isa.model import Emulation, InstructionSet
from cyclescout.native.isa.thumb_decoding import FLAGS, LR, REGISTER_NAMES, SP, decode, size_at

_CLASSES_BY_CAPABILITY = {
    "thumb": "alu alu_simple bit_field nop load load_narrow store store_indexed load_multiple store_multiple load_pc "
    "mul muls branch jump call jump_register return status barrier",
    "thumb2": "alu_shifted it compare_branch table_branch mla",
    "long-multiply": "mul_long mla_long",
    "divide": "div",
    "umaal": "umaal",
    "dsp": "dsp dsp_mul",
    "fpu-registers": "fpu_move fpu_move_pair fpu fpu_mla fpu_div",
    "double-precision": "fpu_double fpu_double_mul fpu_double_div",
}
_MODEL_BY_CPU = {
    "cortex-m0plus": arm_const.UC_CPU_ARM_CORTEX_M0,
    "cortex-m3": arm_const.UC_CPU_ARM_CORTEX_M3,
    "cortex-m4": arm_const.UC_CPU_ARM_CORTEX_M4,
    "cortex-m7": arm_const.UC_CPU_ARM_CORTEX_M7,
    "cortex-m33": arm_const.UC_CPU_ARM_CORTEX_M33,
}
# IT is 0xBFxx, and SDIV and UDIV start with 0xFB9x and 0xFBBx. A look-ahead finds matches that overlap.
_VARIABLE = re.compile(rb"(?=.\xbf|[\x90-\x9f\xb0-\xbf]\xfb)", re.DOTALL)


def _classes(capabilities: frozenset[str]) -> tuple[str, ...]:
    return tuple(
        kind for name, kinds in _CLASSES_BY_CAPABILITY.items() if name in capabilities for kind in kinds.split()
    )


def _thumb(name: str, cpu: str, *offered: str, fpu: str | None = None) -> InstructionSet:
    capabilities = frozenset(("thumb", "multiply", *offered, *(["fpu-registers"] if fpu else [])))
    version = name.removeprefix("arm").partition("+")[0].replace("-", "")
    float_flags = ("-mfloat-abi=hard", f"-mfpu={fpu}") if fpu else ("-mfloat-abi=soft",)
    return InstructionSet(
        name=name,
        family="arm",
        clang_triple=f"thumb{version}-none-eabi{'hf' if fpu else ''}",
        compiler_flags=(f"-mcpu={cpu}", "-mthumb", *float_flags),
        word_bytes=4,
        capabilities=capabilities,
        classes=_classes(capabilities),
        family_classes=_classes(frozenset(_CLASSES_BY_CAPABILITY)),
        emulation=Emulation(
            architecture=unicorn_const.UC_ARCH_ARM,
            # With UC_MODE_MCLASS, Unicorn would put a Cortex-M33 in place of the model that is asked for.
            mode=unicorn_const.UC_MODE_THUMB,
            cpu_model=_MODEL_BY_CPU[cpu.partition("+")[0]],
            registers=tuple(getattr(arm_const, f"UC_ARM_REG_{register}") for register in REGISTER_NAMES),
            stack_pointer=SP,
            return_address=LR,
            arguments=(0, 1, 2, 3),
            code_tag=1,
        ),
        decode=partial(decode, capabilities),
        variable_pattern=_VARIABLE,
        size_at=size_at,
        flags_mask=FLAGS,
    )


_V7 = ("thumb2", "long-multiply", "divide")
_V7E = (*_V7, "umaal", "dsp")
SETS = (
    _thumb("armv6-m", "cortex-m0plus"),
    _thumb("armv7-m", "cortex-m3", *_V7),
    _thumb("armv7e-m", "cortex-m4", *_V7E),
    _thumb("armv7e-m+fp", "cortex-m4", *_V7E, fpu="fpv4-sp-d16"),
    _thumb("armv7e-m+fp.dp", "cortex-m7", *_V7E, "double-precision", fpu="fpv5-d16"),
    _thumb("armv8-m.main", "cortex-m33+nodsp", *_V7, "armv8-m"),
    _thumb("armv8-m.main+dsp", "cortex-m33", *_V7E, "armv8-m"),
    _thumb("armv8-m.main+dsp+fp", "cortex-m33", *_V7E, "armv8-m", fpu="fpv5-sp-d16"),
)
