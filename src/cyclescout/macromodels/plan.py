"""Chooses the calls to time: the sizes that the application uses, a spread of others, and a share to hold out."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from random import Random

from cyclescout.common.errors import CyclescoutError
from cyclescout.macromodels.stimuli import Recipe, recipes
from cyclescout.native.calls import Run
from cyclescout.native.tracer import Features, Shape, Traces, trace

_MAX_USED_SHAPES = 48
_OTHER_SHAPES_PER_SIZE = 40
_SMALL_SIZE = 8
"""Up to here nearly every size takes a path of its own, so none can be inferred from the others."""
_HELD_OUT_SHARE = 0.25
_CALLS_PER_SHAPE = 3
_CALLS_PER_EVENT = 24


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


def plan_stimuli(demands: Mapping[str, Demand]) -> list[Stimulus]:
    """The same demands give the same stimuli. No workload's seed gives their operands."""
    demands = dict(demands)
    planned: dict[str, list[Stimulus]] = {}
    pending = sorted(demands)
    # A stimulus may call what the application never does, and its callees must be priced too.
    while pending:
        planned |= {routine: list(_plan_routine(routine, demands[routine])) for routine in pending}
        runs = [stimulus.run for routine in pending for stimulus in planned[routine]]
        pending = []
        for routine, seen in sorted(demands_of(trace(runs, exact=True)).items()):
            known = demands.get(routine, seen)
            if known is seen or any(size > top for size, top in zip(seen.largest, known.largest, strict=True)):
                demands[routine] = Demand(seen.features, {seen.largest: 0, **known.calls})
                pending.append(routine)
    return [stimulus for routine in sorted(planned) for stimulus in planned[routine]]


def _plan_routine(routine: str, demand: Demand) -> Iterator[Stimulus]:
    recipe = recipes().get(routine)
    if recipe is None:
        raise CyclescoutError(f"The routine {routine} has no recipe in macromodels/stimuli, so it cannot be timed.")
    random = Random(f"calibration {routine}")
    used = sorted(demand.calls, key=lambda shape: (-demand.calls[shape], shape))
    fitted, unseen = _choose_shapes(recipe, demand, used, random)

    def stimuli(shapes: list[Shape], each: int, held_out: bool) -> Iterator[Stimulus]:
        for shape in shapes * each:
            run = recipe.make(routine, random, **dict(zip(demand.features.sizes, shape, strict=True)))
            yield Stimulus(shape, run, held_out)

    wanted = _CALLS_PER_EVENT * max(0.5, len(demand.features.events))
    yield from stimuli(fitted, max(_CALLS_PER_SHAPE, round(wanted / len(fitted))), held_out=False)
    tested = unseen + used[:_SMALL_SIZE]
    yield from stimuli(tested, max(1, round(wanted / 2 / len(tested))), held_out=True)


def _choose_shapes(
    recipe: Recipe, demand: Demand, used: list[Shape], random: Random
) -> tuple[list[Shape], list[Shape]]:
    """The shapes to fit, and those that the fit must never see."""
    features, largest = demand.features, demand.largest
    # Thinned to about 256 values a size, so that the box of a long key stays small.
    ranges = [[*range(min(top, 128)), *range(128, top, top // 128 | 1), top] for top in largest]
    box = [shape for shape in product(*ranges) if recipe.accepts(**dict(zip(features.sizes, shape, strict=True)))]
    edges = [pick(box, key=lambda shape: shape[place]) for place in range(len(largest)) for pick in (min, max)]

    required = set(used[:_MAX_USED_SHAPES]) | set(edges)
    # Each small value of each size, with the other sizes as they fall.
    for place in range(len(largest)):
        for value in range(_SMALL_SIZE + 1):
            matching = [shape for shape in box if shape[place] == value]
            required |= set(random.sample(matching, min(len(matching), 2 * len(largest))))

    others = [shape for shape in box if shape not in required]
    others = random.sample(others, min(len(others), _OTHER_SHAPES_PER_SIZE * len(largest)))
    unseen_count = round(len(others) * _HELD_OUT_SHARE)
    return sorted(required | set(others[unseen_count:])), sorted(others[:unseen_count])
