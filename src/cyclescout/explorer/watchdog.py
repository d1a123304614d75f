"""A deadline is often a watchdog's, and exported code can feed that while it works."""

from collections.abc import Mapping

from cyclescout.explorer.priced import PricedStage
from cyclescout.explorer.selection import Selector


def callback_offer(selector: Selector, winners: Mapping[PricedStage, str]) -> tuple[str, ...]:
    """A note for the result, if a winner is late and every late one can call back."""
    late = {
        stage: each
        for stage, each in winners.items()
        if "deadline" in selector.limits.excesses(selector.demands(stage, each))
    }
    if not late or not all(
        stage.candidates.task.run(stage.candidates.programs[each]).paced_by for stage, each in late.items()
    ):
        return ()
    offer = "If the deadline is a watchdog's, the C export can call back between multiplications to feed it"
    gaps = [selector.evidence[stage].longest_gaps.get(each) or 0 for stage, each in late.items()]
    if not all(gaps):
        return (f"{offer}. Only a simulation gives the longest gap between calls.",)
    verdict = "within" if max(gaps) <= (selector.limits.cycles or 0) else "still over"
    gap_ms = 1000 * max(gaps) / selector.limits.clock_hz
    return (
        f"{offer}. The longest gap between calls is {gap_ms:,.2f} ms (simulated), which is {verdict} the deadline.",
    )
