"""A deadline is often a watchdog's, and exported code can feed that while it works."""

from collections.abc import Mapping

from cyclescout.explorer.pipeline.selecting.selection import Selector
from cyclescout.explorer.pipeline.verifying.evidence import Evidence


def callback_offer(selector: Selector, winners: Mapping[Evidence, str]) -> tuple[str, ...]:
    """A note for the result, if a winner is late and every late one can call back."""
    late = [
        (evidence.stage.candidates.runs[program], evidence.timed.get(program))
        for evidence, program in winners.items()
        if "deadline" in selector.limits.excesses(selector.demands(evidence.costs, program))
    ]
    if not late or not all(run.paced_by for run, _ in late):
        return ()
    offer = "If the deadline is a watchdog's, the C export can call back to feed it"
    gaps = [(timed and timed.longest_gap_cycles) or 0 for _, timed in late]
    if not all(gaps):
        return (f"{offer}. Only a simulation gives the longest gap between calls.",)
    verdict = "within" if max(gaps) <= (selector.limits.longest_cycles or 0) else "still over"
    gap_ms = 1000 * max(gaps) / selector.limits.clock_hz
    return (
        f"{offer}. The longest gap between calls is {gap_ms:,.2f} ms (simulated), which is {verdict} the deadline.",
    )
