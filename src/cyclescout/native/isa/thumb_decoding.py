"""What each Thumb instruction reads and writes, and the class that it is timed by."""

import re
from dataclasses import replace

import capstone
from capstone import arm_const as names

from cyclescout.native.isa.disassembler import disassembler_for
from cyclescout.native.isa.model import Access, Instruction, class_by_mnemonic, register_mask

SP, LR, PC = 13, 14, 15
REGISTER_NAMES = (*(f"R{number}" for number in range(13)), "SP", "LR", "PC")
FLAGS = 1 << 16
_FIRST_FPU_REGISTER = 32
_WORDS_BY_REGISTER = {
    **{getattr(names, f"ARM_REG_{name}"): (number,) for number, name in enumerate(REGISTER_NAMES)},
    **{getattr(names, f"ARM_REG_S{number}"): (_FIRST_FPU_REGISTER + number,) for number in range(32)},
    **{
        getattr(names, f"ARM_REG_D{number}"): (_FIRST_FPU_REGISTER + 2 * number, _FIRST_FPU_REGISTER + 2 * number + 1)
        for number in range(16)
    },
}

_ACQUIRE_RELEASE = "lda ldab ldah ldaex ldaexb ldaexh stl stlb stlh stlex stlexb stlexh"
_CLASS_BY_MNEMONIC = class_by_mnemonic(
    {
        "alu": "adc adr and bic cmn cmp eor movt mvn orn orr rrx rsb sbc teq tst clrex cps csdb pld sev",
        "alu_simple": "add addw sub subs subw mov movs movw asr lsl lsr ror",
        "bit_field": "bfc bfi clz rbit rev rev16 revsh sbfx ssat sxtb sxth ubfx usat uxtb uxth",
        "nop": "nop",
        "status": "mrs msr",
        "barrier": "dmb dsb isb",
        "load": "ldr ldrt ldrex lda ldaex vldr",
        "load_narrow": "ldrb ldrh ldrsb ldrsh ldrbt ldrht ldrsbt ldrsht ldrexb ldrexh ldab ldah ldaexb ldaexh",
        "store": "str strb strh strt strbt strht strex strexb strexh stl stlb stlh stlex stlexb stlexh vstr",
        "load_multiple": "ldm ldmdb ldrd pop vldmia vldmdb vpop",
        "store_multiple": "stm stmdb strd push vstmia vstmdb vpush",
        "table_branch": "tbb tbh",
        "mul": "mul",
        "mla": "mla mls",
        "mul_long": "umull smull",
        "mla_long": "umlal smlal",
        "umaal": "umaal",
        "div": "udiv sdiv",
        "it": "it",
        "branch": "b",
        "compare_branch": "cbz cbnz",
        "call": "bl",
        "jump_register": "bx blx",
        "fpu_move": "vmov vmrs vmsr",
        "fpu_mla": "vmla vmls vnmla vnmls vfma vfms vfnma vfnms",
        "fpu_div": "vdiv vsqrt",
    }
)
_CLASS_BY_PATTERN = {
    "dsp": r"pkh(bt|tb)|sel|qd?(add|sub)|(s|q|sh|u|uq|uh)(add8|add16|sub8|sub16|asx|sax)|usada?8|[su]sat16"
    r"|[su]xta[bh]|[su]xta?b16",
    "dsp_mul": r"sm(ul|la)([bt]{2}|w[bt])|smlal[bt]{2}|sm(ua|us|la|ls|lal|lsl)dx?|smm(ul|la|ls)r?",
    "fpu": r"v(add|sub|n?mul|neg|abs|cmpe?|cvt[a-z]?|sel..|m(ax|in)nm|rint.)",
}
# Capstone gives these their old names, or one name for several.
_NAMED_AS_PRINTED = ("hint", "fconsts", "fconstd", "fmdhr", "fmdlr", "fmstat")
_LONG_IN_V6 = ("bl", "mrs", "msr", "dmb", "dsb", "isb")
_SHIFTS_ITS_LAST_REGISTER = re.compile(r"bfi|[su]bfx|rbit|rev.*|pkh..|[su]xta.*")
_READS_FLAGS = re.compile(r"adc|sbc|rrx|sel|vsel..")


def _class_of(mnemonic: str) -> str | None:
    matches = (kind for kind, pattern in _CLASS_BY_PATTERN.items() if re.fullmatch(pattern, mnemonic))
    return _CLASS_BY_MNEMONIC.get(mnemonic) or next(matches, None)


def _words(registers: list[int]) -> list[int]:
    """Our numbers for Capstone's registers. A double takes two, and a status register none."""
    return [word for register in registers for word in _WORDS_BY_REGISTER.get(register, ())]


def _access(found: capstone.CsInsn, mnemonic: str, is_store: bool, registers: list[int]) -> Access:
    place = next((operand for operand in found.operands if operand.type == names.ARM_OP_MEM), None)
    if place is None:
        base, moved = (SP, registers) if mnemonic.endswith(("push", "pop")) else (registers[0], registers[1:])
        offset = -4 * len(moved) if mnemonic.endswith(("push", "db")) else 0
        return Access(is_store, base, offset, words=len(moved) or 1, registers=tuple(moved))
    moved = registers[1:] if is_store and "ex" in mnemonic else registers
    base, *indices = _words([place.mem.base, place.mem.index])
    index, shift = indices[0] if indices else None, place.shift.value or place.mem.lshift
    access = Access(is_store, base, place.mem.disp, index, shift, len(moved) or 1, registers=tuple(moved))
    if base != PC:
        return access
    pc = found.address + 4 if mnemonic.startswith("tb") else (found.address + 4) & ~3
    return replace(access, base=None, offset=pc + place.mem.disp)


def _moving(found: capstone.CsInsn, plain: Instruction, kind: str, registers: list[int]) -> Instruction:
    """Capstone's lists miss some registers of loads and stores."""
    access = _access(found, plain.mnemonic, kind.startswith("store"), registers)
    reads, writes = register_mask((access.base, access.index)), 0
    if found.writeback or plain.mnemonic.endswith(("push", "pop")):
        writes = register_mask((access.base,))
    if access.is_store:
        # An exclusive store says in one more register whether it succeeded.
        status = registers[:1] if "ex" in plain.mnemonic else []
        reads, writes = reads | register_mask(access.registers), writes | register_mask(status)
    else:
        writes |= register_mask(access.registers)
    if writes >> PC & 1:
        kind = "load_pc"
    elif access.words > 1:
        kind = "store_multiple" if access.is_store else "load_multiple"
    elif kind == "store" and access.index is not None:
        kind = "store_indexed"
    return replace(plain, timing_class=kind, reads=reads, writes=writes, access=access)


def _multiplying(found: capstone.CsInsn, plain: Instruction, kind: str, registers: list[int]) -> Instruction:
    """Capstone's lists miss the accumulators. A division has the form of a multiplication."""
    adds_long = kind in ("mla_long", "umaal") or plain.mnemonic.startswith(("smlal", "smlsl"))
    if adds_long or kind == "mul_long":
        results, factors, added = registers[:2], registers[2:], registers[:2] if adds_long else []
    else:
        results, factors, added = registers[:1], registers[:3][-2:], registers[3:]
    return replace(
        plain,
        timing_class="muls" if found.update_flags and found.size == 2 else kind,
        reads=register_mask((*factors, *added)),
        writes=register_mask(results),
        operands=(factors[0], factors[1]),
        accumulators=register_mask(added) & ~register_mask(factors),
        is_signed=plain.mnemonic in ("smull", "smlal", "sdiv"),
    )


def _has_shifted_constant(found: capstone.CsInsn) -> bool:
    """A modified immediate that is a rotated byte, and no repeated one."""
    first, second = (int.from_bytes(found.bytes[at : at + 2], "little") for at in (0, 2))
    return first & 0xFA00 == 0xF000 and not second & 0x8000 and bool(first & 0x400 or second & 0x4000)


def _computing(found: capstone.CsInsn, plain: Instruction, kind: str, registers: list[int]) -> Instruction:
    reads, writes = (register_mask(_words(used)) for used in found.regs_access())
    if kind == "dsp":
        reads = register_mask(registers[1:])
    is_alu = kind in ("alu", "alu_simple")
    has_shifted_register = plain.mnemonic not in ("asr", "lsl", "lsr", "ror") and any(
        operand.shift.type for operand in found.operands
    )
    shifts = has_shifted_register or _SHIFTS_ITS_LAST_REGISTER.fullmatch(plain.mnemonic)
    if is_alu and writes >> PC & 1:
        kind = "jump_register"
    elif is_alu and (has_shifted_register or _has_shifted_constant(found)):
        kind = "alu_shifted"
    elif kind == "branch" and found.cc == names.ARM_CC_AL and not plain.is_guarded:
        kind = "jump"
    elif plain.mnemonic == "bx" and registers == [LR]:
        kind = "return"
    elif kind == "fpu_move" and sum(register < _FIRST_FPU_REGISTER for register in registers) == 2:
        kind = "fpu_move_pair"
    elif kind in ("fpu", "fpu_mla", "fpu_div") and "f64" in found.mnemonic:
        kind = {"fpu": "fpu_double", "fpu_mla": "fpu_double_mul", "fpu_div": "fpu_double_div"}[kind]
        kind = "fpu_double_mul" if plain.mnemonic.endswith("mul") else kind
    return replace(
        plain,
        timing_class=kind,
        reads=reads,
        writes=writes,
        shifted=register_mask(registers[-1:]) if shifts else 0,
        is_call=plain.mnemonic in ("bl", "blx"),
        guards=len(found.mnemonic) - 1 if kind == "it" else 0,
        goes_back=kind == "branch" and found.operands[0].imm % (1 << 32) <= found.address,
    )


def _sets_flags(found: capstone.CsInsn, mnemonic: str) -> bool:
    if found.size == 4 and mnemonic in ("adc", "sbc"):
        # Capstone says so of both forms.
        return bool(found.bytes[0] & 0x10)
    return bool(found.update_flags)


def _needs(plain: Instruction) -> set[str]:
    """The capabilities without which a core lacks it, besides those that its class tells."""
    needs = {"fpu-registers"} if plain.mnemonic.startswith("v") else set()
    if plain.mnemonic in _ACQUIRE_RELEASE.split():
        needs.add("armv8-m")
    if plain.mnemonic.startswith("cb") or (plain.size_bytes == 4 and plain.mnemonic not in _LONG_IN_V6):
        needs.add("thumb2")
    return needs


def _instruction(found: capstone.CsInsn, is_guarded: bool, capabilities: frozenset[str]) -> Instruction:
    mnemonic = found.insn_name()
    if mnemonic in _NAMED_AS_PRINTED:
        printed = found.mnemonic.partition(".")[0]
        mnemonic = printed if found.cc == names.ARM_CC_AL else printed[:-2]
    plain = Instruction(found.address, found.size, mnemonic, None, 0, 0, is_guarded=is_guarded)
    if (kind := _class_of(mnemonic)) is None or not _needs(plain) <= capabilities:
        return plain
    registers = _words([operand.reg for operand in found.operands if operand.type == names.ARM_OP_REG])
    if kind.startswith(("load", "store", "table")):
        whole = _moving(found, plain, kind, registers)
    elif kind.startswith(("mul", "mla", "umaal", "div", "dsp_mul")):
        whole = _multiplying(found, plain, kind, registers)
    else:
        whole = _computing(found, plain, kind, registers)
    reads_flags = is_guarded or whole.timing_class == "branch" or _READS_FLAGS.fullmatch(mnemonic)
    return replace(
        whole,
        reads=whole.reads & ~(1 << PC) | (FLAGS if reads_flags else 0),
        writes=whole.writes & ~(1 << PC) | (FLAGS if _sets_flags(found, mnemonic) else 0),
    )


def decode(capabilities: frozenset[str], code: bytes, address: int) -> list[Instruction]:
    mode = capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS
    # The Cortex-M7's FPU has the instructions that Armv8 brought.
    mode |= capstone.CS_MODE_V8 if capabilities & {"armv8-m", "double-precision"} else 0
    disassembler = disassembler_for(capstone.CS_ARCH_ARM, mode, detail=True)
    decoded = []
    guarded = 0
    for found in disassembler.disasm(code, address):
        decoded.append(_instruction(found, guarded > 0, capabilities))
        guarded = decoded[-1].guards or max(0, guarded - 1)
    return decoded


def size_at(code: bytes, offset: int) -> int:
    return 4 if code[offset + 1] >= 0xE8 else 2
