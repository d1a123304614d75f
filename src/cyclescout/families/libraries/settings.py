"""A library's settings for one workload on one core: where they start, and where they may go."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from cyclescout.explorer.spaces.space import Value
from cyclescout.families.libraries.descriptor import OPTIMISATION, Axis, Choice, Definition, Descriptor, Macros, matches
from cyclescout.families.libraries.headers import line_of

Setting = tuple[Value, ...]
"""A value for each axis, in their order."""
UNCHANGED = "unchanged"
"""The value of an axis on which the starting point is none of the choices."""


@dataclass(frozen=True)
class Offer:
    choice: Choice
    changes: Macros
    """The macros in which it differs from the starting point."""


@dataclass(frozen=True)
class Start:
    """What the search begins with."""

    defined: Mapping[str, str]
    """Every macro, with its text."""
    level: str

    def lacks(self, macros: Mapping[str, Definition]) -> Macros:
        return {name: definition for name, definition in macros.items() if not self._has(name, definition)}

    def _has(self, name: str, definition: Definition) -> bool:
        if isinstance(definition, bool):
            return (name in self.defined) == definition
        return name in self.defined and self.defined[name].strip("() ") == str(definition).strip("() ")


@dataclass(frozen=True)
class Settings:
    axes: Mapping[str, Mapping[Value, Offer]]
    """The first offer of each is the starting point's."""

    @classmethod
    def of(
        cls, descriptor: Descriptor, start: Start, work: Collection[str], is_tried: Callable[[Choice], bool]
    ) -> Self:
        """`work` has the workload's operations and parameter sets."""
        axes: dict[str, Mapping[Value, Offer]] = {}
        for axis in (axis for axis in descriptor.axes if matches(axis.operations, work)):
            offers = _offers(axis, start, work)
            earlier = {name: next(iter(offered)) for name, offered in axes.items()}
            # The same macros may be safe beside one value of an earlier axis, and unsafe beside another.
            matching = (offer for offer in offers if not offer.changes)
            unchanged = Offer(Choice(value=UNCHANGED), {})
            present = min(matching, key=lambda offer: len(_unmet(offer.choice, earlier)), default=unchanged)
            others = (offer for offer in offers if offer.changes and is_tried(offer.choice))
            axes[axis.name] = {offer.choice.value: offer for offer in (present, *others)}
        levels = (start.level, *descriptor.optimisation)
        return cls(axes | {OPTIMISATION: {level: Offer(Choice(value=level), {}) for level in levels}})

    @property
    def start(self) -> Setting:
        return tuple(next(iter(offers)) for offers in self.axes.values())

    def named(self, setting: Setting) -> dict[str, Value]:
        return dict(zip(self.axes, setting, strict=True))

    def changed(self, setting: Setting) -> dict[str, Value]:
        start = self.named(self.start)
        return {name: value for name, value in self.named(setting).items() if value != start[name]}

    def choices(self, setting: Setting) -> list[Choice]:
        return [self.axes[name][value].choice for name, value in self.named(setting).items()]

    def macros(self, setting: Setting) -> Macros:
        offers = (self.axes[name][value] for name, value in self.named(setting).items())
        return {name: definition for offer in offers for name, definition in offer.changes.items()}

    def level(self, setting: Setting) -> str:
        return str(self.named(setting)[OPTIMISATION])

    def lines(self, axis: str, value: Value) -> tuple[str, ...]:
        if axis == OPTIMISATION:
            return (f"-{value}",)
        return tuple(line_of(*macro) for macro in self.axes[axis][value].changes.items())

    def is_valid(self, setting: Setting) -> bool:
        values = self.named(setting)
        return setting == self.start or not any(self._unmet(name, values) for name in values)

    def with_value(self, setting: Setting, axis: str, value: Value) -> Setting | None:
        """Other axes follow where the combination would be invalid. None if they cannot."""
        values = self.named(setting) | {axis: value}
        for name, allowed in self._unmet(axis, values).items():
            values[name] = next((offered for offered in allowed if offered in self.axes[name]), values[name])
        for name in (name for name in values if name != axis and self._unmet(name, values)):
            valid = (offered for offered in self.axes[name] if not self._unmet(name, values | {name: offered}))
            values[name] = next(valid, values[name])
        moved = tuple(values.values())
        return moved if self.is_valid(moved) else None

    def along(self, setting: Setting, axis: str) -> Iterator[Setting]:
        return filter(None, (self.with_value(setting, axis, value) for value in self.axes[axis]))

    @property
    def values(self) -> Sequence[Sequence[Value]]:
        return [list(offers) for offers in self.axes.values()]

    def _unmet(self, axis: str, values: Mapping[str, Value]) -> dict[str, list[Value]]:
        return _unmet(self.axes[axis][values[axis]].choice, values)


def _unmet(choice: Choice, values: Mapping[str, Value]) -> dict[str, list[Value]]:
    required = choice.requires.items()
    return {name: allowed for name, allowed in required if name in values and values[name] not in allowed}


def _offers(axis: Axis, start: Start, work: Collection[str]) -> list[Offer]:
    """A choice undefines the macros that only its axis's other choices define."""
    choices = axis.all_choices
    cleared: Macros = {name: False for choice in choices for name in choice.macros_with(work)}
    return [Offer(choice, start.lacks(cleared | choice.macros_with(work))) for choice in choices]
