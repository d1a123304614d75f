"""A batch laid out as a heat map, with a letter for each different set of winners."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

from sqlalchemy.orm import Session

from cyclescout.app.storage.batches import Batch, BatchMember, load_batch
from cyclescout.app.storage.explorations import load_summary
from cyclescout.explorer import Exploration
from cyclescout.explorer.sweeps import Point

Coordinate = str | int | float | bool | None
_MAX_COLUMNS = 8


@dataclass(frozen=True)
class BatchResults:
    batch: Batch
    results: dict[str, Exploration]
    """Of the members that have succeeded, by id, without their rankings."""


def load_batch_results(session: Session, *, batch_id: str) -> BatchResults:
    batch = load_batch(session, batch_id=batch_id)
    done = (member.id for member in batch.members if member.status == "succeeded")
    return BatchResults(batch, {key: load_summary(session, exploration_id=key).result for key in done})


@dataclass(frozen=True)
class Matrix:
    batch: Batch
    wanted_across: str = ""

    @cached_property
    def varying(self) -> list[str]:
        dimensions = self.batch.dimensions
        return [name for name, values in dimensions.items() if len(values) > 1] or list(dimensions)[:1]

    @cached_property
    def across(self) -> str:
        """The dimension whose values are the columns: the one asked for, or else the longest that fits a page."""
        if self.wanted_across in self.varying:
            return self.wanted_across
        sizes = {name: len(self.batch.dimensions[name]) for name in reversed(self.varying)}
        return max(sizes, key=lambda name: sizes[name] if sizes[name] <= _MAX_COLUMNS else -sizes[name], default="")

    @cached_property
    def down(self) -> list[str]:
        return [name for name in self.varying if name != self.across]

    @property
    def columns(self) -> Sequence[Coordinate]:
        return self.batch.dimensions.get(self.across, ())

    @cached_property
    def lines(self) -> dict[tuple[Coordinate, ...], dict[Coordinate, BatchMember]]:
        lines: dict[tuple[Coordinate, ...], dict[Coordinate, BatchMember]] = {}
        for member in self.batch.members:
            lines.setdefault(tuple(member.point[name] for name in self.down), {})[member.point[self.across]] = member
        return lines

    @cached_property
    def groups(self) -> dict[str, list[BatchMember]]:
        """Members with the same winners, by their letter."""
        alike: dict[tuple[tuple[str, str], ...], list[BatchMember]] = {}
        for member in self.batch.members:
            if member.winners:
                alike.setdefault(tuple((won.stage, won.config) for won in member.winners), []).append(member)
        return {_letters(number): members for number, members in enumerate(alike.values())}

    @cached_property
    def letters(self) -> dict[str, str]:
        """By member's id."""
        return {member.id: letter for letter, members in self.groups.items() for member in members}

    @cached_property
    def heats(self) -> dict[str, float]:
        """By member's id: 0 for the shortest time and 1 for the longest, on a logarithmic scale.

        The scale spans at least a doubling, so that a trifling difference stays pale.
        """
        logs = {member.id: log(member.adaptive_ms) for member in self.batch.members if member.adaptive_ms}
        least = min(logs.values(), default=0)
        span = max(max(logs.values(), default=0) - least, log(2))
        return {member_id: round((value - least) / span, 3) for member_id, value in logs.items()}

    @cached_property
    def failures(self) -> dict[str, list[BatchMember]]:
        """By their reason."""
        failures: dict[str, list[BatchMember]] = {}
        for member in self.batch.members:
            if member.error:
                failures.setdefault(member.error, []).append(member)
        return failures

    @property
    def constants(self) -> str:
        """What all members have in common, as a sentence."""
        point = self.batch.members[0].point if self.batch.members else {}
        shared = [f"{name} {value}" for name, value in point.items() if name not in self.varying and value is not None]
        return f"All members have {', '.join(shared)}." if shared else ""

    @staticmethod
    def results_of(members: Sequence[BatchMember], results: Mapping[str, Exploration]) -> list[Exploration]:
        return [results[member.id] for member in members]

    def places_of(self, members: Sequence[BatchMember]) -> list[str]:
        return [self.place_of(member.point) for member in members]

    def place_of(self, point: Point) -> str:
        return ", ".join(f"{name} {coordinate_text(point[name])}" for name in self.varying if name in point)

    @property
    def changes(self) -> list[str]:
        """Where a winner changes along a sweep, in words."""
        return [
            f"As {curve.sweep} goes from {coordinate_text(change.before)} to {coordinate_text(change.after)}"
            + (f" ({place})" if (place := self.place_of(curve.at)) else "")
            + f", the winner of {change.stage} changes from {change.winner_before} to {change.winner_after}."
            for curve in (self.batch.sweep.curves if self.batch.sweep else ())
            for change in curve.changes
        ]


def coordinate_text(value: Coordinate) -> str:
    return "default" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _letters(number: int) -> str:
    """A to Z, then AA, as a spreadsheet names columns."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
