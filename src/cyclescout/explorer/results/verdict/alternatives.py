"""What a library or an accelerator comes to, beside the winners."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from cyclescout.common import units
from cyclescout.explorer.results import Alternative, AlternativeRow, Change, Exploration

_CHANGES_NAMED = 4


def winners_cycles(result: Exploration, row: AlternativeRow) -> int:
    """Ours, over the stages that the row has."""
    return sum(stage.winner.cycles for stage in result.stages if stage.name in row.cycles_by_stage)


def without_accelerator(result: Exploration) -> Exploration:
    """For an output that has no room for the chip's accelerator, which nobody asked about."""
    kept = tuple(alternative for alternative in result.alternatives if alternative.kind != "accelerator")
    return result if len(kept) == len(result.alternatives) else replace(result, alternatives=kept)


def answers_of_alternatives(result: Exploration) -> Iterator[str]:
    for alternative in result.alternatives:
        title, default, best = alternative.title, alternative.default, alternative.best
        # An accelerator may well compute a stage for which the chip's file has no figure.
        is_library = alternative.kind == "library"
        if not best:
            if is_library:
                yield f"{title} has none of these stages."
            continue
        if missing := alternative.missing_stages:
            covered = _few(best.cycles_by_stage)
            if is_library:
                yield f"{title} lacks {_few(missing)}, so its figures are for {covered} alone."
            else:
                yield f"{title} has figures only for {covered}."
        if default and default.settings != best.settings:
            yield f"{title} {alternative.starting_point} takes {_cost(result, default)}."
            yield f"At its best it takes {_cost(result, best)}."
        elif default and len(alternative.ranking) > 1:
            yield f"{title} is at its best {alternative.starting_point}, and takes {_cost(result, best)}."
        else:
            yield f"{title} takes {_cost(result, best)}."
        yield from (_change_words(result, change) for change in alternative.changes[:_CHANGES_NAMED])
        if more := alternative.changes[_CHANGES_NAMED:]:
            yield f"Its header has {units.counted(len(more), 'more change')}."
        yield _against_ours(result, alternative, best)


def caveats_of_alternatives(result: Exploration) -> Iterator[str]:
    for alternative in result.alternatives:
        if best := alternative.best:
            yield from (f"In {alternative.name}: {words}" for words in (*best.broken_limits, *best.warnings))
        if best and (default := alternative.default):
            mended = [warning for warning in default.warnings if warning not in best.warnings]
            yield from (f"In {alternative.name} {alternative.starting_point}: {warning}" for warning in mended)
        if failures := alternative.failures:
            settings = units.counted(len(failures), "setting")
            first = f"{'First is ' if failures[1:] else ''}{failures[0].config}: {failures[0].cause}"
            yield f"{settings} of {alternative.name} failed, and cannot win. {first}"
        yield from alternative.notes


def _few(named: Iterable[str], plural: str = "stages") -> str:
    names = list(named)
    return units.listed([*names[:4], f"{len(names) - 4} more {plural}"] if len(names) > 5 else names)


def _cost(result: Exploration, row: AlternativeRow) -> str:
    costs = [f"{units.duration(result.milliseconds(row.cycles))} ({row.basis})"]
    if row.ram_bytes and row.code_bytes:
        costs += [f"{row.ram_bytes:,} bytes of RAM", f"{row.code_bytes:,} bytes of flash"]
    drawbacks = ["breaks a limit"] if row.broken_limits else []
    drawbacks += [] if row.deployable else ["must not be shipped"]
    return ", and ".join(filter(None, (units.listed(costs), " and ".join(drawbacks))))


def _change_words(result: Exploration, change: Change) -> str:
    amounts = (
        (change.cycles, units.duration(result.milliseconds(abs(change.cycles)))),
        (change.ram_bytes, f"{abs(change.ram_bytes):,} bytes of RAM"),
        (change.code_bytes, f"{abs(change.code_bytes):,} bytes of flash"),
    )
    saved = units.listed([words for amount, words in amounts if amount < 0])
    added = units.listed([words for amount, words in amounts if amount > 0])
    effects = filter(None, (saved and f"saves {saved}", added and f"costs {added}"))
    return f"{_few([f'`{line}`' for line in change.lines], 'lines')}: {', and '.join(effects) or 'costs nothing'}."


def _against_ours(result: Exploration, alternative: Alternative, best: AlternativeRow) -> str:
    ours = winners_cycles(result, best)
    is_faster = {
        stage.name: stage.winner.cycles < best.cycles_by_stage[stage.name]
        for stage in result.stages
        if stage.name in best.cycles_by_stage
    }
    subject = "Software" if alternative.kind == "accelerator" else "Cyclescout's code"
    time = units.duration(result.milliseconds(ours))
    if ours < best.cycles:
        said = f"{subject} is faster: {time} for the same stages, {units.factor(best.cycles / ours)} the speed"
    else:
        said = f"{subject} is slower: {time} for the same stages, {units.factor(ours / best.cycles)} the time"
    if exceptions := [name for name, faster in is_faster.items() if faster != (ours < best.cycles)]:
        said += f", though {'slower' if ours < best.cycles else 'faster'} in {_few(exceptions)}"
    return f"{said}."
