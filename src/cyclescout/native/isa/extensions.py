"""The custom RISC-V instructions, read from their headers in the library. `extension.h` gives the form."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from cyclescout.common.errors import BuildError
from cyclescout.native.library import EXTENSIONS_FOLDER

CUSTOM_OPCODES = (0x0B, 0x2B, 0x5B, 0x7B)
REGISTER_SHIFTS = {"rd": 7, "rs1": 15, "rs2": 20, "rs3": 27}
"""Where each field stands in the word."""
_FUNCT7_SHIFT = 25
_CHOICES: Mapping[str, Collection[str]] = {
    "unit": ("alu", "multiplier", "rotator", "sbox"),
    "category": ("arithmetic", "logic", "rotates", "multiplies", "substitutions", "permutes", "memory"),
    "memory": ("load", "table", "sync"),
    "reads": tuple(REGISTER_SHIFTS),
    "writes": ("rd", "rs3"),
}
_KEYS = (*_CHOICES, "latency", "constant_bits", "timed_as")
_COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)


@dataclass(frozen=True, slots=True)
class CustomInstruction:
    name: str
    extension: str
    width_bits: int
    opcode: int
    funct3: int
    funct7: int
    constant_bits: int
    reads: tuple[str, ...]
    """Names of fields, as is `writes`."""
    writes: tuple[str, ...]
    memory: str | None
    """`load` loads rd. `table` does too, but need not see a store until a `sync` has run."""
    timing_class: str
    latency: int
    """For a target that states none."""
    unit: str
    category: str

    @property
    def loads(self) -> bool:
        return self.memory in ("load", "table")

    @property
    def pattern(self) -> int:
        return self.funct7 << _FUNCT7_SHIFT | self.funct3 << 12 | self.opcode

    @property
    def mask(self) -> int:
        """The bits of the word that must be as in `pattern`."""
        funct = 0x03 if "rs3" in (*self.reads, *self.writes) else 0x7F
        return (funct >> self.constant_bits << self.constant_bits) << _FUNCT7_SHIFT | 0x707F

    def constant_in(self, word: int) -> int:
        return word >> _FUNCT7_SHIFT & (1 << self.constant_bits) - 1

    def fits(self, word_bytes: int) -> bool:
        return self.width_bits <= 8 * word_bytes


@dataclass(frozen=True, slots=True)
class Extension:
    name: str
    """Its file's, and that of the capability that it gives."""
    title: str
    summary: str
    """Its header's comment begins with these two, as in "TITLE: the summary."."""
    instructions: tuple[CustomInstruction, ...]
    header: Path

    def fits(self, word_bytes: int) -> bool:
        return any(instruction.fits(word_bytes) for instruction in self.instructions)


def read_extensions(folder: Path) -> dict[str, Extension]:
    found = {path.stem: _read_extension(path) for path in sorted(folder.glob("*.h"))}
    for one, other in combinations(
        (instruction for extension in found.values() for instruction in extension.instructions), 2
    ):
        if one.name == other.name or not (one.pattern ^ other.pattern) & one.mask & other.mask:
            places = f"{one.name} in {one.extension}.h and {other.name} in {other.extension}.h"
            raise BuildError(f"The instructions {places} share a name or an encoding.")
    return found


def _read_extension(header: Path) -> Extension:
    text = header.read_text()
    code = _COMMENT.sub("", text)
    try:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", header.stem):
            raise ValueError("expected a file name of small letters, digits and underscores")
        shared = [argument for arguments in _declarations("CS_EXTENSION", code) for argument in arguments]
        executed = {arguments[0] for arguments in _declarations("CS_EXECUTE", code)}
        instructions = tuple(
            _instruction(header.stem, shared, declaration) for declaration in _declarations("CS_INSTRUCTION", code)
        )
        if not instructions or executed != {instruction.name for instruction in instructions}:
            raise ValueError("expected one CS_INSTRUCTION or more, each with its CS_EXECUTE")
    except ValueError as error:
        raise BuildError(f"{header}: {error}.") from None
    opening = re.match(r"/\* ([^:*]+): ([^*]*?)(?:\. | \*/)", re.sub(r"\s+(?:\*\s+)*", " ", text))
    title, summary = opening.groups() if opening else (header.stem, "")
    return Extension(header.stem, title, summary, instructions, header)


def _declarations(macro: str, code: str) -> Iterator[list[str]]:
    for arguments in re.findall(rf"^{macro}\(([^()]*)", code, re.MULTILINE):
        yield [argument.strip() for argument in arguments.split(",")]


def _facts(stated: list[str]) -> dict[str, str]:
    facts = {key.strip(): value.strip() for key, _, value in (setting.partition("=") for setting in stated)}
    for key, value in facts.items():
        if key not in _KEYS:
            raise ValueError(f"unknown fact {key!r}. Valid: {', '.join(_KEYS)}")
        words = value.split() if key in ("reads", "writes") else [value]
        if key in _CHOICES and not set(words) <= set(_CHOICES[key]):
            raise ValueError(f"{key}: expected {', '.join(_CHOICES[key])}, not {value!r}")
    if missing := [key for key in ("unit", "latency", "category") if key not in facts]:
        raise ValueError(f"expected CS_EXTENSION to state {', '.join(missing)}")
    return facts


def _instruction(extension: str, shared: list[str], arguments: list[str]) -> CustomInstruction:
    """An instruction's own facts go before those of its extension."""
    name, numbers = arguments[0], arguments[1:5]
    if len(numbers) < 4 or not all(re.fullmatch(r"0x[0-9a-fA-F]+|0|[1-9][0-9]*", number) for number in numbers):
        raise ValueError(f"{name}: expected its width, opcode, funct3 and funct7 as numbers")
    width_bits, opcode, funct3, funct7 = (int(number, 0) for number in numbers)
    facts = _facts([*shared, *arguments[5:]])
    made = CustomInstruction(
        name=name,
        extension=extension,
        width_bits=width_bits,
        opcode=opcode,
        funct3=funct3,
        funct7=funct7,
        constant_bits=int(facts.get("constant_bits", 0)),
        reads=tuple(facts.get("reads", "").split()),
        writes=tuple(facts.get("writes", "").split()),
        memory=facts.get("memory"),
        timing_class=facts.get("timed_as", extension),
        latency=int(facts["latency"]),
        unit=facts["unit"],
        category=facts["category"],
    )
    if width_bits not in (32, 64):
        raise ValueError(f"{name}: expected a width of 32 or 64")
    if opcode not in CUSTOM_OPCODES:
        raise ValueError(f"{name}: expected a custom opcode: {', '.join(f'{known:#04x}' for known in CUSTOM_OPCODES)}")
    if funct3 > 7 or made.pattern & ~made.mask or made.constant_bits > (2 if "rs3" in made.reads + made.writes else 7):
        raise ValueError(f"{name}: funct3, funct7 and the constant do not fit in their fields")
    return made


EXTENSIONS = read_extensions(EXTENSIONS_FOLDER)
CUSTOM_INSTRUCTIONS = tuple(instruction for extension in EXTENSIONS.values() for instruction in extension.instructions)
