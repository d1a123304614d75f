"""What a space declares. Nothing outside a space knows what its programs compute."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Literal, Protocol, Self, runtime_checkable

from pydantic import Field, StrictBool, StrictInt, StrictStr

from cyclescout.common.documents import Document, Name, Prose, validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.keys import ChainLink, Key, PrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Record, Run
from cyclescout.native.library import Build

Value = StrictInt | StrictStr
SettingValue = StrictBool | StrictInt | StrictStr
Parameters = Mapping[str, Value]
AxisChoices = Annotated[dict[str, Annotated[list[Value], Field(min_length=1, max_length=64)]], Field(max_length=64)]
"""For some axes, the values to explore in place of their defaults."""
_SURVEY_SEED = -1
"""No user can give it."""


@dataclass(frozen=True, slots=True)
class LookupTable:
    """A table of equal blocks. Each look-up takes one entry of one block, and the blocks take turns."""

    size_bytes: int
    blocks: int
    entries_per_block: int
    lookups: int
    scanned_by: str | None = None
    """The routine whose loop makes the look-ups, if each reads its whole block to hide which entry it wants."""


@dataclass(frozen=True)
class Choice:
    value: Value
    label: str
    """In plain words."""
    by_default: bool = True
    """False for one that must be switched on."""


@dataclass(frozen=True)
class Axis:
    name: str
    title: str
    description: str
    choices: tuple[Choice, ...]
    is_ranked: bool = False
    """Whether its values are themselves what a user compares, so that results list the best row of each."""

    def value_named(self, given: Value) -> Value:
        """Find a value as it was typed: `SRC` for "src", or "32" for 32."""
        values = {str(choice.value): choice.value for choice in self.choices}
        if (text := str(given).strip().lower()) not in values:
            raise unknown_name(f"value of {self.name}", str(given), values)
        return values[text]

    def label(self, value: Value) -> str:
        return next((choice.label for choice in self.choices if choice.value == value), str(value))


@dataclass(frozen=True, slots=True)
class Configuration:
    config: str
    """Short, readable and stable."""
    parameters: dict[str, Value]
    program: str
    """The same for equivalent configurations."""
    needs: Annotated[frozenset[str], Field(exclude=True)] = frozenset()
    """The capabilities that a target must offer."""


@dataclass(frozen=True, slots=True)
class Concern:
    warning: str
    prevents_deployment: bool = True
    is_avoidable: bool = False
    """True for an unsafe choice that other rows avoid: such rows are left out unless asked for. A weak key is none."""
    is_secret_lookup: bool = False
    """True for a table indexed by secrets, which `constant_time.concerns_on` lets pass on some targets."""


class Placement(Document):
    """How a stage follows its workload's settings and the user's keys."""

    when: dict[str, SettingValue | list[SettingValue]] = Field(default_factory=dict)
    unless: dict[str, SettingValue] = Field(default_factory=dict)
    """The stage is there if every setting in `when` has its value, or one of its list, and none in `unless`."""
    repeat: str | None = None
    """The setting that says how many numbered copies of it there are."""
    takes: dict[str, str] = Field(default_factory=dict)
    """For some of its keys, the setting that gives the value."""
    key_from: Literal["own", "peer", "chain", "seed"] = "own"
    """The user's key, the leaf of the other party's chain, each of that chain's issuers in turn, or none of them."""
    chosen_by: str | None = None
    """For one of a stage's cases: the setting in `when` that chooses among them, unless a key does."""

    @property
    def wanted_values(self) -> dict[str, list[SettingValue]]:
        return {name: value if isinstance(value, list) else [value] for name, value in self.when.items()}


class Stage(Placement, json_schema_extra={"additionalProperties": True}):
    """What every stage of a workload says. Each space adds its own keys."""

    name: Name
    description: Prose = ""
    space: str
    conventional: dict[str, Value] = Field(default_factory=dict)
    """The parameters of the row that savings are counted against, where they differ from the space's own."""

    @property
    def parameter_set(self) -> ParameterSet:
        return ParameterSet(self.space)

    @property
    def has_secret(self) -> bool:
        return True

    def changed(self, **fields: object) -> Self:
        """Checked as a workload's file is."""
        return validate(type(self), self.model_dump() | fields, f"Stage {self.name}")

    def shortened(self) -> Self:
        """With little data, but the same code and RAM, so that linking it is quick."""
        return self

    @property
    def usual_parameters(self) -> Parameters:
        """Where the conventional row of this kind of stage differs from its space's."""
        return {}

    @property
    def fixed_parameters(self) -> Parameters:
        """The axes that leave this stage no choice, whatever values are asked for."""
        return {}


class Task(ABC):
    """A stage with its keys and data. It makes them only when a run is asked for."""

    data_bytes: int

    @abstractmethod
    def run(self, configuration: Configuration) -> Run:
        """The program on the stage's data, with the oracle's answer."""

    @abstractmethod
    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        """Runs that differ only in their secrets, to test constant time with. None if there is nothing to test."""

    def table(self, configuration: Configuration) -> Record:
        """The constant table that selects the program's routines. By default, the run's first record."""
        return next(argument for argument in self.run(configuration).call.arguments if isinstance(argument, Record))

    def stored_bytes(self, configuration: Configuration) -> int:
        """Per-key constants that the program expects beside the key. They count as code."""
        return 0

    def lookup_tables(self, configuration: Configuration) -> Sequence[LookupTable]:
        """Its large tables in flash. Any other constant is taken to be read once."""
        return ()

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        """Equal for programs that pass through the same values. The number, a rough cost, starts long ones first."""
        return 0, None

    def trace_order(self, configuration: Configuration) -> str:
        """Sorts programs of one affinity, so that a program's values are still at hand for the next."""
        return ""

    def concerns(self, configuration: Configuration) -> Sequence[Concern]:
        return ()


@runtime_checkable
class MessageTask(Protocol):
    """A task that sets up a key and then takes data of any length."""

    def key_setup(self, configuration: Configuration) -> Run | None:
        """That part of its run alone, if it has a key."""
        ...

    def runs_by_length(self, configuration: Configuration, lengths: Sequence[int]) -> dict[int, Run]:
        """For those lengths of a message that it can take, by the bytes of all its data. No oracle checks them."""
        ...

    def is_hashing(self, routine: str) -> bool:
        """Whether the routine, with those that it calls directly, hashes or authenticates and does not encrypt."""
        ...


class Space(ABC):
    name: str
    description: str
    build: Build
    axes: Sequence[Axis]
    conventional: Parameters
    stage_type: type[Stage] = Stage
    declared_sets: Sequence[ParameterSet] = ()
    """Those to offer for calibrations and benches, the usual one first. Without any it has one, of its own name."""

    @abstractmethod
    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> Task:
        """With `private_key`, it computes with that in place of a stand-in, and must not outlive the call."""

    @abstractmethod
    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        """For every routine of its build that such a target runs."""

    def conflict(self, parameters: Parameters) -> str | None:
        """Why these values select no program, if they do not. They may be those of the first axes only."""
        return None

    def configuration(self, parameters: Parameters) -> Configuration:
        """By default each is a program of its own, which any target runs."""
        values = {axis.name: parameters[axis.name] for axis in self.axes}
        config = "-".join(map(str, (self.name, *values.values())))
        return Configuration(config, values, config)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        """Why the configuration cannot compute the stage, if it cannot."""
        return None

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        """The stage with another size of key or other data, where they are given. A size that is fixed stays."""
        if data is not None:
            raise InputError(f"Stage {stage.name} computes on seeded data, and takes no input.")
        return stage

    def keyed(self, stage: Stage, key: Key) -> Stage:
        """The stage with the user's key or group. Raises InputError for one that it cannot take."""
        raise InputError(f"Stage {stage.name} takes no key or group of yours.")

    def linked(self, stage: Stage, link: ChainLink) -> Stage:
        """The stage for one signature of a chain. A space that needs the link's hash or lengths overrides this."""
        if not link.signer:
            raise InputError(f"Stage {stage.name} cannot verify the signature on {link.subject}.")
        return self.keyed(stage, link.signer)

    @property
    def parameter_sets(self) -> Sequence[ParameterSet]:
        return self.declared_sets or (ParameterSet(self.name),)

    def sized(self, key_bits: int) -> ParameterSet:
        """Raises InputError for a size that it lacks. A space with more sizes than it declares overrides this."""
        for declared in self.parameter_sets:
            if declared.key_bits == key_bits:
                return declared
        names = ", ".join(declared.name for declared in self.parameter_sets)
        raise InputError(f"The space {self.name} has no keys of {key_bits} bits. Its parameter sets: {names}.")

    def parameter_set(self, wanted: str | int | None = None) -> ParameterSet:
        """By its name or its size; the usual one by default."""
        if not isinstance(wanted, str):
            return self.parameter_sets[0] if wanted is None else self.sized(wanted)
        name, known = wanted.strip().lower(), {declared.name: declared for declared in self.parameter_sets}
        if name in known:
            return known[name]
        with suppress(ValueError, InputError):
            if (found := self.sized(0 if name == self.name else int(name.rpartition("-")[2]))).name == name:
                return found
        raise unknown_name(f"parameter set of {self.name}", wanted, known)

    def chosen_set(self, name: str | None, key_bits: int | None) -> ParameterSet:
        """From the two options by which a user may choose one."""
        if name is None:
            return self.parameter_set(key_bits)
        if key_bits not in (None, (named := self.parameter_set(name)).key_bits):
            raise InputError(f"Give the parameter set {named.name} or the size of {key_bits} bits, not both.")
        return named

    def calibrated_set(self, stage: Stage) -> ParameterSet:
        """The set whose calibration prices the stage. All keys and groups of one size share theirs."""
        own = stage.parameter_set
        return self.sized(own.key_bits) if own.key_bits else own

    def survey_stages(self, parameter_set: ParameterSet) -> Sequence[Stage]:
        """Short stages of that set which between them do all that the space can."""
        return [self.stage_type(name="survey", space=self.name)]

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> Sequence[Run]:
        """Runs that use every routine for such a target at the set's sizes. A large space picks fewer than all."""
        names, values = [axis.name for axis in self.axes], ([one.value for one in axis.choices] for axis in self.axes)
        combined = (dict(zip(names, combination, strict=True)) for combination in product(*values))
        valid = (self.configuration(parameters) for parameters in combined if not self.conflict(parameters))
        offered = {listed.program: listed for listed in valid if listed.needs <= capabilities}
        runs = []
        for stage in self.survey_stages(parameter_set):
            task = self.task(stage, _SURVEY_SEED)
            runs += [task.run(program) for program in offered.values() if not self.objection(stage, program)]
        return runs
