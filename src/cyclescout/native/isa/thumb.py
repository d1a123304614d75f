"""The Thumb instruction sets of Arm's Cortex-M cores: Armv6-M, Armv7-M and Armv7E-M."""

import re
from functools import partial

import capstone
from capstone import arm_const as names
from unicorn import arm_const, unicorn_const

from cyclescout.native.isa.model import Access, Emulation, Instruction, InstructionSet, class_by_mnemonic, register_mask

_CLASS_BY_MNEMONIC = class_by_mnemonic(
    {
        "alu": "adc add addw adr and asr bfc bfi bic clz cmn cmp eor lsl lsr mov movs movt movw mvn nop orn orr rbit "
        "rev rev16 revsh ror rrx rsb sbc sbfx ssat sub subs subw sxtb sxth teq tst ubfx usat uxtb uxth",
        "status": "mrs msr",
        "load": "ldr ldrb ldrh ldrsb ldrsh",
        "store": "str strb strh",
        "load_multiple": "ldm ldmdb ldrd pop",
        "store_multiple": "stm stmdb strd push",
        "load_pc": "tbb tbh",
        "mul": "mul",
        "mla": "mla mls",
        "mul_long": "umull smull",
        "mla_long": "umlal smlal",
        "umaal": "umaal",
        "div": "udiv sdiv",
        "it": "it",
        "branch": "b cbz cbnz",
        "call": "bl",
        "jump_register": "bx blx",
    }
)
_DSP = re.compile(
    r"pkh(bt|tb)|sel|qd?(add|sub)|(s|q|sh|u|uq|uh)(add8|add16|sub8|sub16|asx|sax)|usada?8|[su]sat16|[su]xta[bh]"
    r"|[su]xta?b16|sm(ul|la)([bt]{2}|w[bt])|smlal[bt]{2}|sm(ua|us|la|ls|lal|lsl)dx?|smm(ul|la|ls)r?"
)
_V6_CLASSES = (
    *("alu", "load", "store", "store_indexed", "load_multiple", "store_multiple", "load_pc", "mul"),
    *("branch", "jump", "call", "jump_register", "status"),
)
_LONG_IN_V6 = ("bl", "mrs", "msr")
_V7_CLASSES = (*_V6_CLASSES, "it", "mla", "mul_long", "mla_long", "div")
_V7E_CLASSES = (*_V7_CLASSES, "umaal", "dsp")

_SP, _LR, _PC = 13, 14, 15
_REGISTER_NAMES = (*(f"R{number}" for number in range(13)), "SP", "LR", "PC")
_NUMBERS = {getattr(names, f"ARM_REG_{name}"): number for number, name in enumerate(_REGISTER_NAMES)}
# IT is 0xBFxx, and SDIV and UDIV start with 0xFB9x and 0xFBBx. A look-ahead finds matches that overlap.
_VARIABLE = re.compile(rb"(?=.\xbf|[\x90-\x9f\xb0-\xbf]\xfb)", re.DOTALL)


def _access(found: capstone.CsInsn, mnemonic: str, kind: str, registers: list[int]) -> Access:
    is_store = kind.startswith("store")
    place = next((operand for operand in found.operands if operand.type == names.ARM_OP_MEM), None)
    if place is None:
        base, moved = (_SP, registers) if mnemonic in ("push", "pop") else (registers[0], registers[1:])
        descends = mnemonic == "push" or mnemonic.endswith("db")
        return Access(is_store, base, -4 * len(moved) * descends, words=len(moved))
    base, index = _NUMBERS[place.mem.base], _NUMBERS.get(place.mem.index)
    shift = place.shift.value or place.mem.lshift
    if base != _PC:
        return Access(is_store, base, place.mem.disp, index, shift, len(registers) or 1)
    pc = found.address + 4 if kind == "load_pc" else (found.address + 4) & ~3
    return Access(is_store, None, pc + place.mem.disp, index, shift, len(registers) or 1)


def _refined(kind: str | None, found: capstone.CsInsn, access: Access | None, writes: int, guarded: bool) -> str | None:
    """The class, where the mnemonic alone does not tell."""
    if kind == "branch" and found.insn_name() == "b" and found.cc == names.ARM_CC_AL and not guarded:
        return "jump"
    if kind == "store" and access and access.index is not None:
        return "store_indexed"
    if writes >> _PC & 1 and kind in ("alu", "load", "load_multiple"):
        return "jump_register" if kind == "alu" else "load_pc"
    return kind


def _instruction(found: capstone.CsInsn, guarded: bool) -> Instruction:
    mnemonic = found.insn_name()
    if mnemonic == "hint":
        mnemonic = found.mnemonic.removesuffix(".w")
    kind = "dsp" if _DSP.fullmatch(mnemonic) else _CLASS_BY_MNEMONIC.get(mnemonic)
    if kind is None:
        return Instruction(found.address, found.size, mnemonic, None, 0, 0)
    registers = [_NUMBERS[operand.reg] for operand in found.operands if operand.type == names.ARM_OP_REG]
    reads, writes = (register_mask(map(_NUMBERS.get, each)) for each in found.regs_access())
    # Capstone's lists miss the accumulators of long multiplications, and some registers of loads and stores.
    if kind in ("mla_long", "umaal"):
        reads, writes = register_mask(registers), register_mask(registers[:2])
    access = _access(found, mnemonic, kind, registers) if kind.startswith(("load", "store")) else None
    if access:
        moved = register_mask(registers[-access.words :])
        reads = register_mask((access.base, access.index)) | moved * access.is_store
        updates_base = found.writeback or mnemonic in ("push", "pop")
        writes = register_mask((access.base,)) * updates_base | moved * (not access.is_store)
    factors = registers[1:3] if kind == "mla" else registers[-2:]
    return Instruction(
        found.address,
        found.size,
        mnemonic,
        _refined(kind, found, access, writes, guarded),
        reads & ~(1 << _PC),
        writes & ~(1 << _PC),
        access,
        operands=(factors[0], factors[1]) if kind.startswith(("mul", "mla", "umaal", "div")) else None,
        is_signed=mnemonic in ("smull", "smlal", "sdiv"),
        is_call=mnemonic in ("bl", "blx"),
        guards=len(found.mnemonic) - 1 if kind == "it" else 0,
        is_guarded=guarded,
    )


def _decode(has_thumb2: bool, code: bytes, address: int) -> list[Instruction]:
    disassembler = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    disassembler.detail = True
    decoded = []
    guarded = 0
    for found in disassembler.disasm(code, address):
        each = _instruction(found, guarded > 0)
        is_thumb2 = each.mnemonic.startswith("cb") or (each.size_bytes == 4 and each.mnemonic not in _LONG_IN_V6)
        if is_thumb2 and not has_thumb2:
            each = Instruction(each.address, each.size_bytes, found.mnemonic, None, 0, 0)
        decoded.append(each)
        guarded = each.guards or max(0, guarded - 1)
    return decoded


def _thumb(name: str, cpu: str, cpu_model: int, classes: tuple[str, ...], *capabilities: str) -> InstructionSet:
    return InstructionSet(
        name=name,
        family="arm",
        clang_triple=f"thumb{name.removeprefix('arm').replace('-', '')}-none-eabi",
        compiler_flags=(f"-mcpu={cpu}", "-mthumb", "-mfloat-abi=soft"),
        word_bytes=4,
        capabilities=frozenset(("thumb", "multiply", *capabilities)),
        classes=classes,
        family_classes=_V7E_CLASSES,
        emulation=Emulation(
            architecture=unicorn_const.UC_ARCH_ARM,
            # With UC_MODE_MCLASS, Unicorn would put a Cortex-M33 in place of the model that is asked for.
            mode=unicorn_const.UC_MODE_THUMB,
            cpu_model=cpu_model,
            registers=tuple(getattr(arm_const, f"UC_ARM_REG_{register}") for register in _REGISTER_NAMES),
            stack_pointer=_SP,
            return_address=_LR,
            arguments=(0, 1, 2, 3),
            code_tag=1,
        ),
        decode=partial(_decode, "thumb2" in capabilities),
        variable_pattern=_VARIABLE,
    )


_V7_CAPABILITIES = ("thumb2", "long-multiply", "divide")
SETS = (
    _thumb("armv6-m", "cortex-m0plus", arm_const.UC_CPU_ARM_CORTEX_M0, _V6_CLASSES),
    _thumb("armv7-m", "cortex-m3", arm_const.UC_CPU_ARM_CORTEX_M3, _V7_CLASSES, *_V7_CAPABILITIES),
    _thumb("armv7e-m", "cortex-m4", arm_const.UC_CPU_ARM_CORTEX_M4, _V7E_CLASSES, *_V7_CAPABILITIES, "umaal", "dsp"),
)
