"""What a target's TOML file may say."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import unknown_name
from cyclescout.common.quantities import PICOJOULES
from cyclescout.native.isa import INSTRUCTION_SETS, InstructionSet
from cyclescout.native.isa.extensions import CUSTOM_INSTRUCTIONS, EXTENSIONS, CustomInstruction
from cyclescout.native.isa.model import BROADER_CLASSES
from cyclescout.native.targets.accelerator import Accelerator
from cyclescout.native.targets.fields import Cache, Cycles, Hertz, Stall
from cyclescout.native.targets.in_order import Forwarding, Pairing, Pipeline, Predictor
from cyclescout.native.targets.memories import Flash, InstructionCache, Ram
from cyclescout.native.targets.out_of_order import OutOfOrder
from cyclescout.native.targets.provenance import PlausibleRange, Provenance

UNIFORM_READS = "uniform-reads"
"""The capability of a target on which a read takes the same time at every address of a table."""

_PLAIN_MULTIPLIERS = ("dsp_mul", "muls", "mul", "mulh", "mulw", "mla", "mul_long", "mla_long", "umaal")
MULTIPLIER_CLASSES = (
    *_PLAIN_MULTIPLIERS,
    *dict.fromkeys(custom.timing_class for custom in CUSTOM_INSTRUCTIONS if custom.unit == "multiplier"),
)
AT_LEAST_CYCLES = ("latency", "interval", "taken")
AT_MOST_CYCLES = ("fastest", "pipelined")
# The fields of a cost that mean something for some classes only.
_CLASSES_BY_FIELD = {
    "taken": ("branch", "compare_branch"),
    "interval": MULTIPLIER_CLASSES,
    "fastest": (*_PLAIN_MULTIPLIERS, "div"),
    "pipelined": ("load", "load_narrow", "store", "store_indexed", "it", "nop"),
    "per_word": ("load_multiple", "store_multiple", "load_pc"),
    "words_per_cycle": ("load_multiple", "store_multiple", "load_pc"),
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
    return [custom for name in extensions for custom in EXTENSIONS[name].instructions if custom.fits(isa.word_bytes)]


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
    16-bit one. A NOP also overlaps a store with a register offset."""
    per_word: Stall | None = None
    """Further cycles for each register that it moves."""
    words_per_cycle: Annotated[int, Field(strict=True, ge=1, le=32)] | None = None
    """It moves so many registers in its last cycle, and takes one more cycle for each further such group."""

    @model_validator(mode="after")
    def _agrees_with_cycles(self) -> Self:
        for name in AT_LEAST_CYCLES:
            if (getattr(self, name) or self.cycles) < self.cycles:
                raise ValueError(f"expected {name} to be at least cycles, which is {self.cycles}")
        for name in AT_MOST_CYCLES:
            if (getattr(self, name) or 0) > self.cycles:
                raise ValueError(f"expected {name} to be at most cycles, which is {self.cycles}")
        return self


class Target(Document):
    name: Name
    description: Prose = ""
    isa: str
    extensions: Annotated[
        tuple[str, ...], Field(max_length=256), BeforeValidator(_as_names, json_schema_input_type=str | list[str])
    ] = ()
    """Of custom instructions."""
    clock_hz: Hertz
    energy_pj_per_cycle: Annotated[float, Field(strict=True, gt=0, le=10**9), PICOJOULES] | None = None
    optimisation: Annotated[Literal["O0", "O1", "O2", "O3", "Os", "Oz"], BeforeValidator(_as_level)] = "O2"
    code_in: Literal["flash", "ram"] = "flash"
    provenance: Provenance = Provenance()
    out_of_order: OutOfOrder | None = None
    timing: dict[str, Cost]
    pipeline: Pipeline = Pipeline()
    forwarding: Forwarding | None = None
    pairing: Pairing | None = None
    predictor: Predictor | None = None
    flash: Flash = Flash()
    ram: Ram = Ram()
    instruction_cache: InstructionCache = InstructionCache()
    data_cache: Cache = Cache()
    accelerator: Accelerator | None = None
    assumed: Annotated[dict[str, PlausibleRange], Field(max_length=32)] | None = None
    """By the field's dotted name."""

    @field_validator("flash")
    @classmethod
    def _follows_the_clock(cls, flash: Flash, info: ValidationInfo) -> Flash:
        if not flash.by_clock or "clock_hz" not in info.data:
            return flash
        wait_states = flash.wait_states_at(info.data["clock_hz"])
        if "wait_states" in flash.model_fields_set and flash.wait_states != wait_states:
            raise ValueError(f"by_clock gives {wait_states} wait states at this clock; remove it or wait_states")
        return flash.model_copy(update={"wait_states": wait_states})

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
        for custom in _custom_instructions(isa, info.data.get("extensions", ())) if isa else ():
            pipelined = Cost(cycles=1, latency=custom.latency)
            timing.setdefault(
                custom.timing_class, pipelined if info.data.get("out_of_order") else Cost(cycles=custom.latency)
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
                    applies_to = ", ".join(kind for kind in classes if kind in known) or "other instruction sets"
                    raise ValueError(f"timing.{name}.{field}: this key is only for {applies_to}")
        if missing := self.uncosted_classes(self.instruction_set):
            raise ValueError(f"timing: expected a cost for {', '.join(missing)}, such as {{ cycles = 1 }}")
        return self

    @model_validator(mode="after")
    def _rules_name_classes(self) -> Self:
        isa, forwarding, pairing = self.instruction_set, self.forwarding or Forwarding(), self.pairing or Pairing()
        named_by_key = {
            "forwarding.early_classes": forwarding.early_classes,
            "pairing.second": pairing.second or (),
            "pairing.alone": pairing.alone,
            "pairing.apart": [name for group in pairing.apart for name in group],
        }
        for key, names in named_by_key.items():
            for name in names:
                if name not in isa.family_classes:
                    raise ValueError(
                        f"{key}: {unknown_name(f'{isa.name} instruction class', name, isa.family_classes)}"
                    )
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
        for table in ("forwarding", "pairing", "predictor"):
            if getattr(self, table):
                raise ValueError(f"{table}: this table is for in-order cores")
        for table in ("pipeline", "flash", "ram"):
            if stated := getattr(self, table).model_dump(exclude_defaults=True, exclude={"size_bytes"}):
                raise ValueError(f"{table}.{min(stated)}: this key is for in-order cores; see out_of_order.memory")
        if self.instruction_cache.holds_constants or self.instruction_cache.replacement == "random":
            raise ValueError("instruction_cache: holds_constants and random replacement are for in-order cores")
        return self

    @property
    def instruction_set(self) -> InstructionSet:
        return INSTRUCTION_SETS[self.isa]

    @property
    def capabilities(self) -> frozenset[str]:
        """What a variant may need."""
        return self.code_capabilities if self._reads_vary else self.code_capabilities | {UNIFORM_READS}

    @property
    def code_capabilities(self) -> frozenset[str]:
        """Those that the library's C sees, each as a macro: `long-multiply` is CS_HAS_LONG_MULTIPLY."""
        return self.instruction_set.capabilities.union(self.extensions)

    @property
    def caches_its_code(self) -> bool:
        """Then its time depends on where each function lies in flash."""
        return bool(self.code_in == "flash" and self.flash.wait_states and self.instruction_cache.size_bytes)

    @property
    def _reads_vary(self) -> bool:
        """On many parts, a flash accelerator's buffers and instruction cache serve constants too.

        Where loads pair by their banks, the time shows one bit of an address.
        """
        if self.out_of_order or (self.pairing and self.pairing.banked_loads):
            return True
        if self.code_in == "ram":
            return bool(self.data_cache.size_bytes and self.ram.wait_states)
        is_accelerated = self.flash.line_bytes > 4 or self.flash.prefetch or self.instruction_cache.size_bytes
        return bool(self.data_cache.size_bytes or (self.flash.wait_states and is_accelerated))

    @property
    def classes(self) -> tuple[str, ...]:
        """Of the instructions that it has."""
        custom = _custom_instructions(self.instruction_set, self.extensions)
        return (*self.instruction_set.classes, *dict.fromkeys(added.timing_class for added in custom))

    def cost_of(self, timing_class: str) -> Cost:
        """Its own, or that of the broader class that it belongs to."""
        while timing_class not in self.timing:
            timing_class = BROADER_CLASSES[timing_class]
        return self.timing[timing_class]

    def uncosted_classes(self, isa: InstructionSet) -> list[str]:
        return [name for name in isa.classes if name not in self.timing and name not in BROADER_CLASSES]

    def with_its_fpu(self) -> "Target":
        """A target may cost an FPU that its `isa` keeps the library from using. Other code can use it all the same."""
        wider = INSTRUCTION_SETS.get(f"{self.isa}+fp")
        return self.model_copy(update={"isa": wider.name}) if wider and not self.uncosted_classes(wider) else self

    def offers(self, needs: Iterable[str]) -> bool:
        return self.capabilities.issuperset(needs)

    @property
    def cycle_determinants(self) -> str:
        """All that cycle counts depend on, for cache keys: a new name or clock needs no new calibration."""
        labels = ("name", "description", "clock_hz", "energy_pj_per_cycle", "provenance", "assumed", "accelerator")
        excluded: dict[str, Any] = {"flash": {"size_bytes", "by_clock"}, "ram": {"size_bytes"}}
        return self.model_dump_json(exclude=excluded | dict.fromkeys(labels, True))

    def has_timing_of(self, other: "Target") -> bool:
        """Whether both take the same cycles for the same machine code, at one clock and from one memory."""
        settings: dict[str, object] = {"optimisation": other.optimisation, "code_in": other.code_in}
        if self.flash.by_clock and self.flash.by_clock == other.flash.by_clock:
            settings["flash"] = self.flash.model_copy(update={"wait_states": other.flash.wait_states})
        return self.model_copy(update=settings).cycle_determinants == other.cycle_determinants
