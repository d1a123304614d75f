"""What a descriptor says of a library: its sources, its header, its settings and its drivers."""

import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StrictBool, StrictInt, StrictStr, model_validator

from cyclescout.common.documents import Document, Prose, builtin_files, read_toml, validate
from cyclescout.common.errors import InputError, unknown_name
from cyclescout.explorer.options import LibraryName
from cyclescout.explorer.spaces.space import Value

DESCRIPTORS = Path(__file__).with_name("descriptors")
OPTIMISATION = "optimisation"
"""The axis that every library has."""

Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$", max_length=100)]
Definition = StrictBool | StrictInt | Annotated[StrictStr, Field(pattern=r"^[^\r\n]*$")]
"""True defines a macro as nothing, and False leaves it undefined."""
Macros = dict[Identifier, Definition]
Patterns = list[str]
"""As a shell has them: `p256-*`."""


def matches(patterns: Iterable[str], names: Collection[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in names)


def _with_one_group(pattern: str) -> str:
    try:
        if re.compile(pattern).groups == 1:
            return pattern
    except re.error as error:
        raise ValueError(f"expected a regular expression, but {error}") from None
    raise ValueError("expected one group in parentheses, around the version")


class _Defining(Document):
    macros: Macros = Field(default_factory=dict)
    macros_for: dict[str, Macros] = Field(default_factory=dict)
    """More of them, by a pattern of the operations or parameter sets that call for them."""

    def macros_with(self, work: Collection[str]) -> Macros:
        called_for = (macros for pattern, macros in self.macros_for.items() if matches([pattern], work))
        return self.macros | {name: value for macros in called_for for name, value in macros.items()}


class Version(Document):
    file: str
    """Within the library's folder, which it also tells from any other."""
    pattern: Annotated[str, AfterValidator(_with_one_group)] | None = None
    known: Patterns = Field(default_factory=lambda: ["*"])


class HeaderRules(_Defining):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*\.h$")] = "tuned_config.h"
    flags: list[str] | None = None
    """What makes the library read it. By default it is included before every file."""
    text: str = ""
    """With the macros, the library as it comes."""
    simulated: str = ""
    """Follows it on the simulator only, which has no operating system."""
    probe: list[str] = Field(default_factory=list)
    """The library's headers that fill in its defaults."""
    note: Prose = ""
    """What a user should know of the library as it comes."""

    @property
    def reading_flags(self) -> list[str]:
        return ["-include", self.name] if self.flags is None else self.flags


class Driver(Document):
    file: Path
    operations: Annotated[list[str], Field(min_length=1)]
    needs: dict[Identifier, StrictBool] = Field(default_factory=dict)
    """The macros that must be defined, or not, for the library to have these operations."""
    looks_up_secrets: StrictBool = False
    multiplies_long: StrictBool = False
    """Whether they take products of 64 bits, which some cores compute faster on small operands."""


class Choice(_Defining):
    value: Value
    isa: Patterns = Field(default_factory=lambda: ["*"])
    requires: dict[str, list[Value]] = Field(default_factory=dict)
    """For other axes, the values that it goes with."""
    unsafe: Prose = ""
    """Why it must not be shipped."""
    warning: Prose = ""
    looks_up_secrets: StrictBool = False
    multiplies_long: StrictBool = False
    for_size: StrictBool = False
    """It is tried only where RAM or flash is limited, or is the objective."""


class Axis(Document):
    name: Identifier
    description: Prose = ""
    operations: Patterns = Field(default_factory=lambda: ["*"])
    """It is left as it is in a workload that has none of these."""
    macro: Identifier | None = None
    values: list[Value] = Field(default_factory=list)
    """For one macro, in place of `choices`. Without any, it is a switch."""
    choices: Annotated[list[Choice], Field(max_length=64)] = Field(default_factory=list)

    @model_validator(mode="after")
    def _has_one_kind_of_choices(self) -> Self:
        if bool(self.macro) == bool(self.choices) or (self.values and not self.macro):
            raise ValueError("expected either choices, or a macro with its values")
        if len({choice.value for choice in self.all_choices}) < len(self.values):
            raise ValueError("values: expected each only once")
        return self

    @property
    def all_choices(self) -> list[Choice]:
        if not self.macro:
            return self.choices
        definitions: Mapping[Value, Definition] = {value: value for value in self.values} or {"no": False, "yes": True}
        return [Choice(value=value, macros={self.macro: defined}) for value, defined in definitions.items()]


class Descriptor(Document):
    name: LibraryName
    folder: Path | None = None
    present_header: Path | None = None
    """The starting point, in place of the library as it comes."""
    version: Version | None = None
    sources: Annotated[Patterns, Field(min_length=1)]
    """All that may be needed. Only the files that the operations reach are compiled."""
    include_folders: list[str] = Field(default_factory=lambda: ["."])
    header: HeaderRules = HeaderRules()
    drivers: Annotated[list[Driver], Field(min_length=1)]
    axes: Annotated[list[Axis], Field(max_length=64)] = Field(default_factory=list)
    optimisation: list[Literal["O0", "Og", "O1", "O2", "O3", "Os", "Oz"]] = ["O2", "Os", "O3"]  # noqa: RUF012
    exhaustive_up_to: Annotated[int, Field(strict=True, ge=1, le=4096)] = 64
    """With no more combinations than this, all are tried."""

    @model_validator(mode="after")
    def _names_its_own_axes(self) -> Self:
        values = {axis.name: [choice.value for choice in axis.all_choices] for axis in self.axes}
        if len(values) < len(self.axes) or OPTIMISATION in values:
            raise ValueError(f"axes: expected each name only once, and none to be {OPTIMISATION}")
        values[OPTIMISATION] = [*self.optimisation]
        for axis in self.axes:
            for name, wanted in (pair for choice in axis.choices for pair in choice.requires.items()):
                if lacked := [value for value in wanted if value not in values.get(name, ())]:
                    raise ValueError(f"axes: {axis.name} requires {name}={lacked[0]}, which no axis offers")
        return self

    @property
    def operations(self) -> list[str]:
        return list(dict.fromkeys(operation for driver in self.drivers for operation in driver.operations))


def builtin_names() -> list[str]:
    return list(dict.fromkeys(stem.partition("-")[0] for stem in builtin_files(DESCRIPTORS)))


def load_descriptors(name_or_path: str) -> list[Descriptor]:
    """One for each line of versions that a built-in name stands for, or that a file extends."""
    if not name_or_path.lower().endswith(".toml"):
        return [validate(Descriptor, table, name_or_path) for table in _builtin_tables(name_or_path.lower())]
    tables = _tables(Path(name_or_path).expanduser())
    descriptors = [validate(Descriptor, table, name_or_path) for table in tables]
    for driver in (driver for driver in descriptors[0].drivers if not driver.file.is_file()):
        raise InputError(
            f"{name_or_path}: there is no driver {driver.file}. Its path starts at the descriptor's folder."
        )
    return descriptors


def _builtin_tables(name: str) -> list[dict[str, Any]]:
    paths = [path for stem, path in builtin_files(DESCRIPTORS).items() if name in (stem, stem.partition("-")[0])]
    if not paths:
        raise InputError(f"{unknown_name('library', name, builtin_names())} Any other needs a descriptor of yours.")
    return [table for path in paths for table in _tables(path)]


def _tables(path: Path) -> list[dict[str, Any]]:
    table = read_toml(path)
    for owner, key in (
        (table, "folder"),
        (table, "present_header"),
        *((one, "file") for one in _list(table, "drivers")),
    ):
        if isinstance(owner.get(key), str):
            owner[key] = path.absolute().parent / Path(owner[key]).expanduser()
    if (base := table.pop("extends", None)) is None:
        return [table]
    return [_extended(extended, table) for extended in _builtin_tables(str(base))]


def _extended(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables merge, an axis replaces that of its name, and drivers come before the base's."""
    merged = base | own
    for key in ("version", "header"):
        if isinstance(own.get(key), dict):
            merged[key] = base.get(key, {}) | own[key]
    if axes := _list(own, "axes"):
        merged["axes"] = list({str(axis.get("name")): axis for axis in (*base["axes"], *axes)}.values())
    if drivers := _list(own, "drivers"):
        merged["drivers"] = [*drivers, *base["drivers"]]
    return merged


def _list(table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    """Empty for anything but a list of tables, which validation then refuses by name."""
    given = table.get(key)
    return given if isinstance(given, list) and all(isinstance(item, dict) for item in given) else []
