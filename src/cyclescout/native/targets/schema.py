"""What a target's TOML file may say."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    StrictBool,
    ValidationInfo,
    field_validator,
    model_validator,
)

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import unknown_name
from cyclescout.native.isa import INSTRUCTION_SETS, InstructionSet
from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS, EXTENSIONS, CustomInstruction
from cyclescout.native.targets.fields import Cache, Cycles, LineBytes, Stall
from cyclescout.native.targets.out_of_order import OutOfOrder

_PLAIN_MULTIPLIERS = ("mul", "mulh", "mulw", "mla", "mul_long", "mla_long", "umaal")
MULTIPLIER_CLASSES = (
    *_PLAIN_MULTIPLIERS,
    *dict.fromkeys(each.timing_class for each in CUSTOM_INSTRUCTIONS if each.unit == "multiplier"),
)
AT_LEAST_CYCLES = ("latency", "interval", "taken")
AT_MOST_CYCLES = ("fastest", "pipelined")
# The fields of a cost that mean something for some classes only.
_CLASSES_BY_FIELD = {
    "taken": ("branch",),
    "interval": MULTIPLIER_CLASSES,
    "fastest": (*_PLAIN_MULTIPLIERS, "div"),
    "pipelined": ("load", "store", "store_indexed", "it"),
    "per_word": ("load_multiple", "store_multiple", "load_pc"),
}


def _as_level(stated: object) -> object:
    """People write "-O2", "O2" or 2."""
    return f"O{str(stated).removeprefix('-').removeprefix('O')}" if isinstance(stated, str | int) else stated


def _as_names(stated: object) -> object:
    """A list, or text such as "rotate+sbox" or "none", which a sweep can give."""
    if isinstance(stated, str):
        return [] if stated.strip().lower() == "none" else re.findall(r"[^\s,+]+", stated)
    return stated


def _custom_instructions(isa: InstructionSet, extensions: Iterable[str]) -> list[CustomInstruction]:
    return [each for name in extensions for each in EXTENSIONS[name].instructions if each.fits(isa.word_bytes)]


class Cost(Document):
    """What one class of instructions costs."""

    cycles: Cycles
    """How long it holds the pipeline, or its unit on an out-of-order core; for a conditional branch, when not taken."""
    latency: Cycles | None = None
    """Cycles from its start until an instruction that reads its result can start. By default, `cycles`."""
    interval: Cycles | None = None
    """Cycles from its start until the next multiplication can start. By default, `cycles`."""
    taken: Cycles | None = None
    """How long a conditional branch holds the pipeline when taken. By default, `cycles`."""
    fastest: Cycles | None = None
    """For a multiplier or divider that ends early: its cycles on the easiest operands."""
    pipelined: Stall | None = None
    """Its cycles when it overlaps the instruction before: a load that does not make its address or, for IT, any
    16-bit one."""
    per_word: Stall | None = None
    """Further cycles for each register that it moves."""

    @model_validator(mode="after")
    def _agrees_with_cycles(self) -> Self:
        for name in AT_LEAST_CYCLES:
            if (getattr(self, name) or self.cycles) < self.cycles:
                raise ValueError(f"expected {name} to be at least cycles, which is {self.cycles}")
        for name in AT_MOST_CYCLES:
            if (getattr(self, name) or 0) > self.cycles:
                raise ValueError(f"expected {name} to be at most cycles, which is {self.cycles}")
        return self


class Pipeline(Document):
    address_stall: Stall = 0
    """For a load or store whose address the instruction just before it computed."""
    unaligned_target_stall: Stall = 0
    """For a jump to a 32-bit instruction that lies across two words."""


class Flash(Document):
    wait_states: Stall = 0
    line_bytes: LineBytes = 4
    """How much one read brings."""
    prefetch: StrictBool = False
    """Whether the next line of code is read while the current one runs."""


class Ram(Document):
    wait_states: Stall = 0
    fetch_conflict: Stall = 0
    """For each word that code running from RAM moves to or from it, where both share a bus."""


class Provenance(Document):
    """Where a target's numbers come from, and how far they are checked."""

    checked: Literal["rtl", "manual", "illustrative"] = "illustrative"
    source: Prose = ""


class Target(Document):
    name: Name
    description: Prose = ""
    isa: str
    extensions: Annotated[
        tuple[str, ...], Field(max_length=256), BeforeValidator(_as_names, json_schema_input_type=str | list[str])
    ] = ()
    """Of custom instructions."""
    clock_hz: Annotated[int, Field(ge=1000, le=10**11)]
    energy_pj_per_cycle: Annotated[float, Field(strict=True, gt=0, le=10**9)] | None = None
    optimisation: Annotated[Literal["O0", "O1", "O2", "O3", "Os", "Oz"], BeforeValidator(_as_level)] = "O2"
    code_in: Literal["flash", "ram"] = "flash"
    provenance: Provenance = Provenance()
    out_of_order: OutOfOrder | None = None
    timing: dict[str, Cost]
    pipeline: Pipeline = Pipeline()
    flash: Flash = Flash()
    ram: Ram = Ram()
    instruction_cache: Cache = Cache()
    data_cache: Cache = Cache()

    @field_validator("isa")
    @classmethod
    def _is_known(cls, isa: str) -> str:
        if isa not in INSTRUCTION_SETS:
            raise ValueError(str(unknown_name("instruction set", isa, INSTRUCTION_SETS)))
        return isa

    @field_validator("extensions")
    @classmethod
    def _suit_the_instruction_set(cls, stated: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        names, isa = sorted({name.strip().lower() for name in stated}), INSTRUCTION_SETS.get(info.data.get("isa", ""))
        for name in names:
            if name not in EXTENSIONS:
                raise ValueError(str(unknown_name("extension", name, EXTENSIONS)))
            if isa and isa.family != "riscv":
                raise ValueError(f"{name} is an extension of RISC-V, and isa is {isa.name}")
            if isa and not EXTENSIONS[name].fits(isa.word_bytes):
                raise ValueError(f"{name} needs 64-bit registers, and isa is {isa.name}")
        return tuple(names)

    @field_validator("timing")
    @classmethod
    def _costs_every_extension(cls, timing: dict[str, Cost], info: ValidationInfo) -> dict[str, Cost]:
        """By default, a custom instruction holds an in-order pipeline until its result is there."""
        isa = INSTRUCTION_SETS.get(info.data.get("isa", ""))
        for each in _custom_instructions(isa, info.data.get("extensions", ())) if isa else ():
            pipelined = Cost(cycles=1, latency=each.latency)
            timing.setdefault(
                each.timing_class, pipelined if info.data.get("out_of_order") else Cost(cycles=each.latency)
            )
        return timing

    @field_validator("timing", mode="before")
    @classmethod
    def _names_classes(cls, timing: object, info: ValidationInfo) -> object:
        """Costs of an extension that the core lacks may stay, so that changing `isa` alone takes it away."""
        if isinstance(timing, dict) and (isa := INSTRUCTION_SETS.get(info.data.get("isa", ""))):
            for name, cost in timing.items():
                if name not in isa.family_classes:
                    raise ValueError(str(unknown_name(f"{isa.name} instruction class", str(name), isa.family_classes)))
                if not isinstance(cost, dict | Cost):
                    raise ValueError(f"expected a table for {name}, such as {{ cycles = 1 }}")
        return timing

    @model_validator(mode="after")
    def _timing_fits_the_instruction_set(self) -> Self:
        known = self.instruction_set.family_classes
        for name, cost in self.timing.items():
            for field, classes in _CLASSES_BY_FIELD.items():
                if getattr(cost, field) is not None and name not in classes:
                    applies_to = ", ".join(each for each in classes if each in known) or "other instruction sets"
                    raise ValueError(f"timing.{name}.{field}: this key is only for {applies_to}")
        if missing := [name for name in self.instruction_set.classes if name not in (*self.timing, "mulw")]:
            raise ValueError(f"timing: expected a cost for {', '.join(missing)}, such as {{ cycles = 1 }}")
        return self

    @model_validator(mode="after")
    def _says_nothing_that_its_model_would_ignore(self) -> Self:
        if self.out_of_order is None:
            return self
        if self.instruction_set.family != "riscv":
            raise ValueError(f"out_of_order: this model is for RISC-V, and isa is {self.isa}")
        for name, cost in self.timing.items():
            for field in ("taken", *AT_MOST_CYCLES):
                if getattr(cost, field) not in (None, cost.cycles):
                    raise ValueError(f"timing.{name}.{field}: on an out-of-order core, expected none or {cost.cycles}")
        for table in ("pipeline", "flash", "ram"):
            if stated := getattr(self, table).model_dump(exclude_defaults=True):
                raise ValueError(f"{table}.{min(stated)}: this key is for in-order cores; see out_of_order.memory")
        return self

    @property
    def instruction_set(self) -> InstructionSet:
        return INSTRUCTION_SETS[self.isa]

    @property
    def capabilities(self) -> frozenset[str]:
        """What a variant may need. The library's C sees each as a macro: `long-multiply` is CS_HAS_LONG_MULTIPLY."""
        return self.instruction_set.capabilities.union(self.extensions)

    @property
    def classes(self) -> tuple[str, ...]:
        """Of the instructions that it has."""
        custom = _custom_instructions(self.instruction_set, self.extensions)
        return (*self.instruction_set.classes, *dict.fromkeys(each.timing_class for each in custom))

    def cost_of(self, timing_class: str) -> Cost:
        """RV64's 32-bit multiplication costs what the whole one does, unless it has a cost of its own."""
        return self.timing["mul" if timing_class == "mulw" and "mulw" not in self.timing else timing_class]

    def offers(self, needs: Iterable[str]) -> bool:
        return self.capabilities.issuperset(needs)

    @property
    def cycle_determinants(self) -> str:
        """All that cycle counts depend on, for cache keys: a new name or clock needs no new calibration."""
        return self.model_dump_json(exclude={"name", "description", "clock_hz", "energy_pj_per_cycle", "provenance"})
