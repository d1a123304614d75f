"""An exploration on one screen: its verdict, where the time goes, and the winners."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil

from rich.console import Console
from rich.text import Text

from cyclescout.app.cli.terminal import console, table
from cyclescout.app.cli.views.verdict import lines_of, print_verdict
from cyclescout.common import units
from cyclescout.explorer.results import Exploration, StageResult, Verdict
from cyclescout.explorer.results.verdict.alternatives import without_accelerator
from cyclescout.explorer.results.verdict.answer import rivals_of

_SCREEN_LINES = 30
_OTHER_LINES = 3
"""Two empty ones, and the last, which names the id."""
_WINNER_LINES = 7
"""Three winners, and the sum of the others."""


def print_exploration(
    exploration_id: str | None, result: Exploration, ranked: Sequence[StageResult] = (), top: int = 5
) -> None:
    """The rankings of the stages in `ranked` follow the verdict. A result that could not be stored has no id."""
    out = console()
    verdict = result.verdict if ranked or not exploration_id else _for_one_screen(out, result)
    print_verdict(out, verdict)
    out.print()
    if ranked:
        from cyclescout.app.cli.views.rankings import print_rankings

        print_rankings(out, result, ranked, top)
    elif jobs := rivals_of(result):
        _print_rivals(out, jobs)
    else:
        _print_winners(out, result, _SCREEN_LINES - _OTHER_LINES - lines_of(out, verdict))
    if exploration_id:
        more = "--top 20` shows more" if ranked else "--rankings` ranks every stage"
        more = more if verdict == result.verdict else "--rankings` says more"
        out.print(f"Stored as {exploration_id}. `cyclescout show {exploration_id[:6]} {more}.")


def _for_one_screen(out: Console, result: Exploration) -> Verdict:
    """A verdict that is too long loses the chip's accelerator, which nobody asked for, and then its answer's end.

    Every broken limit stays, as does all that it says against the winners.
    """
    winner_lines = min(2 * len({stage.winner.config for stage in result.stages}), _WINNER_LINES)

    def fits(verdict: Verdict) -> bool:
        return lines_of(out, verdict) <= _SCREEN_LINES - _OTHER_LINES - winner_lines

    if fits(result.verdict) or rivals_of(result):
        return result.verdict
    result = without_accelerator(result)
    verdict, kept_count = result.verdict, len(result.footprint.broken_limits) + 1
    while not result.alternatives and not fits(verdict) and len(verdict.answer) > kept_count:
        verdict = replace(verdict, answer=verdict.answer[:-1])
    return verdict


def _print_winners(out: Console, result: Exploration, room: int) -> None:
    """Stages with the same winner share a line. Past `room` lines, the cheapest are only summed."""
    sharing: dict[str, list[StageResult]] = {}
    for stage in result.stages:
        sharing.setdefault(stage.winner.config, []).append(stage)

    def cycles(stages: Sequence[StageResult]) -> int:
        return sum(stage.winner.cycles for stage in stages)

    def share(title: str, stages: Sequence[StageResult]) -> Text:
        percent = units.percent(100 * cycles(stages) / cycles(result.stages), 0)
        return Text(f"{title}: {units.duration(result.milliseconds(cycles(stages)))} ({percent})", "bold")

    others: list[StageResult] = []
    while True:
        lines = []
        for config, stages in sharing.items():
            lines += [share(", ".join(stage.name for stage in stages), stages), Text(f"  {config}")]
        if others:
            lines.append(share(units.counted(len(others), "other stage"), others))
        if len(sharing) == 1 or sum(ceil(len(line) / out.width) for line in lines) <= room:
            break
        others += sharing.pop(min(sharing, key=lambda config: cycles(sharing[config])))
    out.print(*lines, "", sep="\n", soft_wrap=True)


def _print_rivals(out: Console, jobs: dict[str, list[StageResult]]) -> None:
    def cost(stage: StageResult) -> str:
        marks = "" if stage.winner.deployable else "*"
        marks += "" if stage.footprint and stage.footprint.fits else "!"
        return f"{stage.name}{marks}\N{NO-BREAK SPACE}{units.decimal(stage.winner.cycles / stage.data_bytes)}"

    rows = table("Job", "Cycles a byte, best first (* not deployable, ! over a limit)")
    for job, rivals in jobs.items():
        rows.add_row(job, ", ".join(map(cost, rivals)))
    out.print(rows)
