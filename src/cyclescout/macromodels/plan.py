"""Chooses the calls to time: the sizes that the application uses, a spread of others, and a share to hold out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from random import Random

from cyclescout.common.errors import CyclescoutError
from cyclescout.macromodels.recipe import Recipe, Recipes
from cyclescout.native.calls import Run
from cyclescout.native.library import Build
from cyclescout.native.meters.board.operands import StreamRandom
from cyclescout.native.tracer import Features, Shape, Traces, trace

_SMALL_SIZE = 8
"""Up to here nearly every size takes a path of its own, so none can be inferred from the others."""
_HELD_OUT_SHARE = 0.25
_STEADY_CALLS = 4


@dataclass(frozen=True)
class Effort:
    """How many calls a routine gets."""

    used_shapes: int
    other_shapes_per_size: int
    calls_per_shape: int
    calls_per_event: int
    tested_used_shapes: int
    repeats_operands: bool
    """Where a routine has no events, all calls of one shape are the same call."""
    random: Callable[[str], Random]


THOROUGH = Effort(48, 40, 3, 24, 8, False, Random)
LEAN = Effort(6, 8, 2, 8, 2, True, StreamRandom)
"""For a board, which must hold every call in its flash."""


@dataclass(frozen=True)
class Demand:
    """What an application asks of one routine."""

    features: Features
    calls: Mapping[Shape, float]

    @property
    def largest(self) -> Shape:
        return tuple(max(sizes) for sizes in zip(*self.calls, strict=True))


@dataclass(frozen=True, slots=True)
class Stimulus:
    shape: Shape
    run: Run
    held_out: bool

    @property
    def routine(self) -> str:
        return self.run.call.routine


def demands_of(*all_traces: Traces) -> dict[str, Demand]:
    demands: dict[str, Demand] = {}
    for traces in all_traces:
        for routine, calls in traces.calls_by_shape().items():
            earlier = demands[routine].calls if routine in demands else {}
            demands[routine] = Demand(traces.features[routine], {**earlier, **calls})
    return demands


def plan_stimuli(
    demands: Mapping[str, Demand], build: Build, recipes: Recipes, effort: Effort = THOROUGH
) -> list[Stimulus]:
    """The same demands give the same stimuli. No workload's seed gives their operands."""
    demands = dict(demands)
    planned: dict[str, list[Stimulus]] = {}
    pending = sorted(demands)
    # A stimulus may call what the application never does, and its callees must be priced too.
    while pending:
        for routine in pending:
            if routine not in recipes:
                raise CyclescoutError(f"The routine {routine} has no recipe in its family, so it cannot be timed.")
            planned[routine] = list(_plan_routine(routine, demands[routine], build, recipes[routine], effort))
        runs = [stimulus.run for routine in pending for stimulus in planned[routine]]
        pending = []
        for routine, seen in sorted(demands_of(trace(runs, exact=True)).items()):
            known = demands.get(routine, seen)
            if known is seen or any(size > top for size, top in zip(seen.largest, known.largest, strict=True)):
                demands[routine] = Demand(seen.features, {seen.largest: 0, **known.calls})
                pending.append(routine)
    return [stimulus for routine in sorted(planned) for stimulus in planned[routine]]


def _plan_routine(routine: str, demand: Demand, build: Build, recipe: Recipe, effort: Effort) -> Iterator[Stimulus]:
    random = effort.random(f"calibration {routine}")
    used = sorted(demand.calls, key=lambda shape: (-demand.calls[shape], shape))
    fitted, unseen = _choose_shapes(recipe, demand, used, effort, random)
    repeats_operands = effort.repeats_operands and demand.features.sizes and not demand.features.events

    def stimuli(shapes: list[Shape], rounds: int, held_out: bool) -> Iterator[Stimulus]:
        for shape in shapes * rounds:
            source = effort.random(f"calibration {routine} {shape} {held_out}") if repeats_operands else random
            run = recipe.make(routine, source, **dict(zip(demand.features.sizes, shape, strict=True)))
            yield Stimulus(shape, replace(run, build=build), held_out)

    wanted = effort.calls_per_event * max(0.5, len(demand.features.events))
    if recipe.is_steady and not demand.features.sizes and not demand.features.events:
        wanted = _STEADY_CALLS
    yield from stimuli(fitted, max(effort.calls_per_shape, round(wanted / len(fitted))), held_out=False)
    tested = unseen + used[: effort.tested_used_shapes]
    yield from stimuli(tested, max(1, round(wanted / 2 / len(tested))), held_out=True)


def _choose_shapes(
    recipe: Recipe, demand: Demand, used: list[Shape], effort: Effort, random: Random
) -> tuple[list[Shape], list[Shape]]:
    """The shapes to fit, and those that the fit must never see."""
    features, largest = demand.features, demand.largest
    # Thinned to about 256 values a size, so that the box of a long key stays small.
    ranges = [[*range(min(top, 128)), *range(128, top, top // 128 | 1), top] for top in largest]
    box = [shape for shape in product(*ranges) if recipe.accepts(**dict(zip(features.sizes, shape, strict=True)))]
    edges = [pick(box, key=lambda shape: shape[place]) for place in range(len(largest)) for pick in (min, max)]

    required = set(used[: effort.used_shapes]) | set(edges)
    # Each small value of each size, with the other sizes as they fall.
    for place in range(len(largest)):
        for value in range(_SMALL_SIZE + 1):
            matching = [shape for shape in box if shape[place] == value]
            required |= set(random.sample(matching, min(len(matching), (effort.calls_per_shape - 1) * len(largest))))

    others = [shape for shape in box if shape not in required]
    others = random.sample(others, min(len(others), effort.other_shapes_per_size * len(largest)))
    unseen_count = round(len(others) * _HELD_OUT_SHARE)
    return sorted(required | set(others[unseen_count:])), sorted(others[:unseen_count])
