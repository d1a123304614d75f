"""What both spaces have: a suite, which a stage may fix, and variants that exist only for some suites."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Generic, TypeVar

from pydantic import Field

from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Space, Stage, Value
from cyclescout.families.protocols.tls13.suites import SUITES, Cipher, Schedule, SuiteSetting

MAX_MESSAGE_BYTES = 1 << 22
Length = Annotated[int, Field(strict=True, ge=0, le=MAX_MESSAGE_BYTES)]
Program = TypeVar("Program", bound=Schedule | Cipher)

_SUITE = Axis(
    "suite",
    "Suite",
    "What protects the records, and with it the hash of the transcript and the key schedule.",
    tuple(Choice(suite.name, suite.title) for suite in SUITES.values()),
)


class SuitedStage(Stage):
    suite: SuiteSetting = "best"

    @property
    def fixed_parameters(self) -> Parameters:
        return {} if self.suite == "best" else {_SUITE.name: self.suite}


class SuitedSpace(Space, Generic[Program]):
    def __init__(self, axes: Iterable[Axis], choices: Mapping[Program, Sequence[Choice]]) -> None:
        """`axes` follow the suite, and get their choices from the programs, each of which has one on each."""
        self.axes = (
            _SUITE,
            *(
                replace(axis, choices=tuple(dict.fromkeys(own[place] for own in choices.values())))
                for place, axis in enumerate(axes)
            ),
        )
        self._programs: dict[tuple[Value, ...], Program] = {
            (program.suite.name, *(choice.value for choice in choices[program])): program for program in choices
        }
        self._beginnings = {values[:count] for values in self._programs for count in range(len(self.axes) + 1)}

    def program(self, parameters: Parameters) -> Program:
        return self._programs[self._values(parameters)]

    def conflict(self, parameters: Parameters) -> str | None:
        if (values := self._values(parameters)) in self._beginnings:
            return None
        return f"the suite {values[0]} has no row with {', '.join(map(str, values[1:]))}"

    def configuration(self, parameters: Parameters) -> Configuration:
        suite, *variants = values = self._values(parameters)
        config = "-".join((str(suite), *(self._short(str(value)) for value in variants)))
        own = {axis.name: value for axis, value in zip(self.axes, values, strict=True)}
        return Configuration(config, own, config, self.program(parameters).variant.needs)

    def _short(self, value: str) -> str:
        """How a configuration's id spells it."""
        return value

    def _values(self, parameters: Parameters) -> tuple[Value, ...]:
        return tuple(parameters[axis.name] for axis in self.axes if axis.name in parameters)
