"""What a space declares. Nothing outside a space knows what its programs compute."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Protocol, runtime_checkable

from pydantic import Field, StrictBool, StrictInt, StrictStr

from cyclescout.common.documents import Document, Name, Prose
from cyclescout.common.errors import unknown_name
from cyclescout.explorer.keys import Key, RsaPrivateKey
from cyclescout.native.calls import Record, Run
from cyclescout.native.library import Part

Value = StrictInt | StrictStr
SettingValue = StrictBool | StrictInt | StrictStr
Parameters = Mapping[str, Value]
AxisChoices = Annotated[dict[str, Annotated[list[Value], Field(min_length=1, max_length=64)]], Field(max_length=64)]
"""For some axes, the values to explore in place of their defaults."""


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


class Placement(Document):
    """How a stage follows its workload's settings and the user's keys."""

    when: dict[str, SettingValue | list[SettingValue]] = Field(default_factory=dict)
    unless: dict[str, SettingValue] = Field(default_factory=dict)
    """The stage is there if every setting in `when` has its value, or one of its list, and none in `unless`."""
    repeat: str | None = None
    """The setting that says how many numbered copies of it there are."""
    takes: dict[str, str] = Field(default_factory=dict)
    """For some of its keys, the setting that gives the value."""
    key_from: Literal["own", "peer", "chain"] = "own"
    """The user's key, the leaf of the other party's chain, or each of that chain's issuers in turn."""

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
    def has_secret(self) -> bool:
        return True

    @property
    def usual_parameters(self) -> Parameters:
        """Where the conventional row of this kind of stage differs from its space's."""
        return {}

    @property
    def fixed_parameters(self) -> Parameters:
        """The axes that leave this stage no choice, whatever values are asked for."""
        return {}


class Task(Protocol):
    """A stage with its keys and data."""

    @property
    def data_bytes(self) -> int: ...

    @property
    def key_bits(self) -> int:
        """The size that its calibration must reach."""
        ...

    def table(self, configuration: Configuration) -> Record:
        """The constant table that selects the program's routines."""
        ...

    def run(self, configuration: Configuration) -> Run:
        """The program on the stage's data, with the oracle's answer."""
        ...

    def secret_runs(self, configuration: Configuration) -> Sequence[Run]:
        """Runs that differ only in their secrets, to test constant time with. None if there is nothing to test."""
        ...

    def stored_bytes(self, configuration: Configuration) -> int:
        """Per-key constants that the program expects beside the key. They count as code."""
        ...

    def affinity(self, configuration: Configuration) -> tuple[float, Hashable]:
        """Equal for programs that pass through the same values. The number, a rough cost, starts long ones first."""
        ...

    def concerns(self, configuration: Configuration) -> Sequence[Concern]: ...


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


class Space(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def axes(self) -> Sequence[Axis]: ...

    @property
    def conventional(self) -> Parameters: ...

    @property
    def stage_type(self) -> type[Stage]: ...

    @property
    def default_key_bits(self) -> int: ...

    @property
    def part(self) -> Part:
        """Of the library: `PUBLIC_KEY`, or some ciphers and hashes."""
        ...

    def conflict(self, parameters: Parameters) -> str | None:
        """Why these values select no program, if they do not. They may be those of the first axes only."""
        ...

    def configuration(self, parameters: Parameters) -> Configuration: ...

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        """Why the configuration cannot compute the stage, if it cannot."""
        ...

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        """The stage with another size of key or other data, where they are given."""
        ...

    def keyed(self, stage: Stage, key: Key) -> Stage:
        """The stage with the user's key or group. Raises InputError for one that it cannot take."""
        ...

    def task(self, stage: Stage, seed: int, private_key: RsaPrivateKey | None = None) -> Task:
        """With `private_key`, it computes with that in place of a stand-in, and must not outlive the call."""
        ...

    def survey(self, key_bits: int, capabilities: frozenset[str] = frozenset()) -> Sequence[Run]:
        """Short runs that use every routine for such a target, at the sizes that keys of this length bring about."""
        ...
