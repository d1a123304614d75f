"""Taking an ELF file from the user, with a message for each way in which it cannot run on a target."""

import re
from io import BytesIO
from itertools import islice
from pathlib import Path

from elftools.elf.elffile import ELFFile
from elftools.elf.sections import ARMAttributesSection

from cyclescout.common.documents import read_limited
from cyclescout.common.errors import InputError
from cyclescout.native.isa import INSTRUCTION_SETS
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.elf import loaded_sections, read_image
from cyclescout.native.toolchain.image import Image
from cyclescout.native.toolchain.start_up import with_start_up_memory

MAX_FILE_BYTES = 256 << 20
MAX_LOADED_BYTES = 64 << 20
_HEADER_BYTES = 52
_MAX_PARTS, _MAX_ATTRIBUTES, _MAX_ATTRIBUTE_BYTES = 16, 256, 1 << 14
_FAMILIES = {"EM_RISCV": "riscv", "EM_ARM": "arm"}
# By Tag_CPU_arch. Version 7 is all of its profiles, which another tag tells apart.
_ARM_ARCHITECTURES = {
    10: "armv7-m",
    **dict.fromkeys((11, 12), "armv6-m"),
    13: "armv7e-m",
    16: "armv8-m.base",
    17: "armv8-m.main",
    21: "armv8.1-m.main",
}
_CONTAINING_SETS = {"rv64i": "rv64im", "armv8-m.base": "armv8-m.main"}
_RISCV_COMPRESSED_FLAG = 1


def load_elf(path: Path, target: Target) -> Image:
    content = read_limited(path, MAX_FILE_BYTES)
    if not content.startswith(b"\x7fELF"):
        raise InputError(f"{path} is not an ELF file. Give the linker's output, not a .bin, a .hex or an archive.")
    if len(content) < _HEADER_BYTES:
        raise _truncated(path, content, _HEADER_BYTES)
    try:
        elf = _whole_file(path, content)
        _check_core(path, elf, target)
        _check_layout(path, elf)
        image = with_start_up_memory(elf, read_image(content))
    except InputError:
        raise
    except Exception as error:
        # pyelftools trusts its input, and fails on a damaged file in any number of ways.
        raise InputError(f"{path} is a truncated or damaged ELF file: {error}.") from None
    if not image.definitions:
        raise InputError(f"{path} has no symbols, so no function can be found in it. Give the file before `strip`.")
    return image


def _truncated(path: Path, content: bytes, needed_bytes: int) -> InputError:
    return InputError(f"{path} is truncated: it has {len(content):,} bytes, and its headers need {needed_bytes:,}.")


def _whole_file(path: Path, content: bytes) -> ELFFile:
    elf = ELFFile(BytesIO(content))
    if (needed_bytes := elf["e_shoff"] + elf["e_shnum"] * elf["e_shentsize"]) <= len(content):
        stored = (section for section in elf.iter_sections() if section["sh_type"] != "SHT_NOBITS")
        needed_bytes = max((section["sh_offset"] + section["sh_size"] for section in stored), default=0)
    if needed_bytes > len(content):
        raise _truncated(path, content, needed_bytes)
    return elf


def _check_core(path: Path, elf: ELFFile, target: Target) -> None:
    family = _FAMILIES.get(elf["e_machine"])
    if family is None or (family == "arm" and elf.elfclass != 32) or not elf.little_endian:
        built_for = f"{elf.elfclass}-bit {'' if elf.little_endian else 'big-endian '}{elf.get_machine_arch()}"
    elif (named := _riscv_set(elf) if family == "riscv" else _arm_set(elf)) is None:
        if family == target.instruction_set.family:
            return
        built_for = elf.get_machine_arch()
    elif _runs(target, named, elf.elfclass):
        return
    else:
        built_for = named
    raise InputError(f"{path} is for another core: it was built for {built_for}, and {target.name} is {target.isa}.")


def _runs(target: Target, named: str, bits: int) -> bool:
    isa = INSTRUCTION_SETS.get(_CONTAINING_SETS.get(named, named))
    return isa is not None and target.offers(isa.capabilities) and bits == 8 * target.instruction_set.word_bytes


def _riscv_set(elf: ELFFile) -> str:
    """Other extensions are refused only if an instruction of theirs runs."""
    attributes = elf.get_section_by_name(".riscv.attributes")
    stated = attributes.data() if attributes is not None and attributes.data_size <= _MAX_ATTRIBUTE_BYTES else b""
    multiplies = re.search(rb"rv(32|64)\w*_m\d", stated) is not None
    is_compressed = elf["e_flags"] & _RISCV_COMPRESSED_FLAG
    return f"rv{elf.elfclass}i{'m' if multiplies else ''}{'c' if is_compressed else ''}"


def _arm_set(elf: ELFFile) -> str | None:
    section = elf.get_section_by_name(".ARM.attributes")
    if not isinstance(section, ARMAttributesSection):
        return None
    # pyelftools reads a part whose length is 0 over and over.
    vendors = (part for part in islice(section.iter_subsections(), _MAX_PARTS) if part["vendor_name"] == "aeabi")
    groups = (group for vendor in vendors for group in islice(vendor.iter_subsubsections(), _MAX_PARTS))
    attributes = (attribute for group in groups for attribute in group.iter_attributes())
    tags = {attribute.tag: attribute.value for attribute in islice(attributes, _MAX_ATTRIBUTES)}
    if (architecture := tags.get("TAG_CPU_ARCH")) is None:
        return None
    if architecture in _ARM_ARCHITECTURES and tags.get("TAG_CPU_ARCH_PROFILE", ord("M")) == ord("M"):
        return _ARM_ARCHITECTURES[architecture]
    return "an Arm core that is not a Cortex-M"


def _check_layout(path: Path, elf: ELFFile) -> None:
    if elf["e_type"] == "ET_REL":
        raise InputError(f"{path} is an object file. Link it first, so that its calls and data have addresses.")
    if elf["e_type"] != "ET_EXEC" or any(elf.iter_segments("PT_DYNAMIC")):
        raise InputError(f"{path} is not a statically linked program. Link it with -static and without -pie.")
    sections = loaded_sections(elf)
    if sum(section.data_size for section in sections) > MAX_LOADED_BYTES:
        raise InputError(f"{path} needs more memory than the limit of {MAX_LOADED_BYTES:,} bytes.")
    if any(section.compressed for section in sections):
        raise InputError(f"{path} is damaged: a section that is to be loaded is marked as compressed.")
    if any(section["sh_addr"] + section["sh_size"] > 1 << 32 for section in sections):
        if elf.elfclass == 64:
            raise InputError(f"{path} has a section above 4 GiB, where the simulator's memory ends. Link it lower.")
        raise InputError(f"{path} is damaged: one of its sections runs past the end of the address space.")
