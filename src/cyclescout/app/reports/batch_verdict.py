"""What a batch says to a person: its members' verdicts together. A claim covers only the members that succeeded."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from cyclescout.app.reports.matrix import BatchResults, Matrix
from cyclescout.app.reports.schemes import ComparedScheme, compared_schemes
from cyclescout.common import units
from cyclescout.explorer.results import Exploration, Standing, Verdict
from cyclescout.explorer.results.verdict.alternatives import without_accelerator
from cyclescout.explorer.results.verdict.question import settings_of
from cyclescout.explorer.results.verdict.trust import accuracy_words, assumed_timing_words, target_words

_MOST_SENTENCES = 12
"""Of one kind. A thousand members may each have their own."""
_WORST_FIRST: tuple[Standing, ...] = ("over-limits", "not-deployable", "deployable")


def batch_verdict(found: BatchResults) -> Verdict:
    matrix, results = Matrix(found.batch), found.results
    places = {member.id: matrix.place_of(member.point) for member in found.batch.members}

    def gathered(sentences: Callable[[Exploration], Iterable[str]]) -> list[str]:
        sayers: dict[str, list[str]] = {}
        for member_id, result in results.items():
            for sentence in dict.fromkeys(sentences(result)):
                sayers.setdefault(sentence, []).append(places[member_id])
        said = [text if len(at) == len(results) else f"At {units.some_of(at)}: {text}" for text, at in sayers.items()]
        if len(said) > _MOST_SENTENCES:
            said[_MOST_SENTENCES:] = [f"The members' own results say {len(said) - _MOST_SENTENCES:,} more such things."]
        return said

    chosen = _chosen_scheme(found, matrix)
    if chosen:
        best = [f"The best {chosen.setting} is {chosen.title}: {results[chosen.exploration_id].verdict.headline}"]
    else:
        best = list(_best(found, places))
    # Several workloads have an answer each, which no headline has room for.
    leading, following = ([], best) if best[1:] else (best, [])
    return Verdict(
        standing=_standing(found, chosen),
        headline=" ".join((*leading, *_tally(found, has_answer=bool(leading)))),
        answer=(*following, *gathered(lambda result: result.footprint.broken_limits), *_steadiness(matrix)),
        asked=tuple(_asked_of_all(list(results.values()))),
        caveats=tuple(gathered(lambda result: without_accelerator(result).verdict.caveats)),
        trust=(*_accuracy(list(results.values())), *gathered(_doubts)),
    )


def _chosen_scheme(found: BatchResults, matrix: Matrix) -> ComparedScheme | None:
    """The best one, if the members differ in nothing but their scheme."""
    return None if matrix.down else next(iter(compared_schemes(found)), None)


def _standing(found: BatchResults, chosen: ComparedScheme | None) -> Standing:
    """A user takes only one scheme, so those that lose do not count against it."""
    if not found.results or len(found.results) < found.batch.member_count:
        return "incomplete"
    counted = [found.results[chosen.exploration_id]] if chosen else found.results.values()
    return min((result.verdict.standing for result in counted), key=_WORST_FIRST.index)


def _tally(found: BatchResults, *, has_answer: bool) -> Iterator[str]:
    """After an answer, it says only what went wrong."""
    batch, standings = found.batch, [result.verdict.standing for result in found.results.values()]
    if not batch.member_count:
        yield "All of its explorations have been deleted."
        return
    of_all = f"of {units.counted(batch.member_count, 'exploration')}"
    if others := [f"{count:,} {status}" for status, count in batch.counts.items() if count and status != "succeeded"]:
        yield f"{len(standings):,} {of_all} succeeded ({', '.join(others)})."
    elif not has_answer:
        yield f"{len(standings):,} {of_all} succeeded."
    if batch.member_count == 1:
        return
    if count := standings.count("over-limits"):
        yield f"In {count:,} {of_all}, nothing fits the limits."
    if count := standings.count("not-deployable"):
        yield f"The winners of {count:,} {of_all} must not be shipped."


def _asked_of_all(results: list[Exploration]) -> Iterator[str]:
    def common(lists: list[Sequence[str]]) -> list[str]:
        return [text for text in lists[0] if all(text in other for other in lists)] if lists else []

    if settings := common([settings_of(result) for result in results]):
        yield f"{', '.join(settings)}."
    yield from common([result.verdict.asked[1:] for result in results])


def _best(found: BatchResults, places: dict[str, str]) -> Iterator[str]:
    """For each workload, since two of them do different work."""

    def order(member_id: str) -> tuple[int, float, float]:
        result = found.results[member_id]
        cycles, footprint = result.totals.adaptive, result.footprint
        costs = {
            "ram": footprint.needed_ram_bytes,
            "code": footprint.needed_code_bytes,
            "energy": result.microjoules(cycles),
        }
        least = costs.get(result.provenance.options.objective)
        time_ms = result.milliseconds(cycles) + (result.wire_ms or 0)
        return -_WORST_FIRST.index(result.verdict.standing), least or 0, time_ms

    best: dict[str, str] = {}
    for member_id in sorted(found.results, key=order):
        best.setdefault(found.results[member_id].workload, member_id)
    for member_id in list(best.values())[:_MOST_SENTENCES]:
        headline = found.results[member_id].verdict.headline
        yield headline if len(places) == len(best) else f"The best is at {places[member_id]}: {headline}"


def _steadiness(matrix: Matrix) -> Iterator[str]:
    batch = matrix.batch
    if not batch.sweep:
        return
    if changes := matrix.changes:
        yield f"A winner changes at {units.counted(len(changes), 'place')} along the sweep."
    elif not any(len(curve.ids) > 1 for curve in batch.sweep.curves):
        yield "No two steps of a sweep have a result, so it does not show whether a winner changes."
    elif (count := batch.counts["succeeded"]) < batch.member_count:
        yield f"The {count:,} steps that have a result share their winners; nothing is known of the others."
    else:
        yield "No winner changes along the sweep."


def _accuracy(results: list[Exploration]) -> Iterator[str]:
    if bases := sorted({result.totals_basis for result in results}):
        yield f"The cycles are {' or '.join(bases)}."
    errors = [known.worst_error_percent for result in results if (known := result.accuracy or result.bench_accuracy)]
    if errors:
        checked, worst = units.counted(len(errors), "member"), units.percent(max(errors), 3)
        yield f"In {checked}, estimates were checked; the worst is off by {worst}."


def _doubts(result: Exploration) -> Iterator[str]:
    if not (result.accuracy or result.bench_accuracy):
        yield accuracy_words(result)
    yield target_words(result)
    if assumed := assumed_timing_words(result):
        yield assumed
