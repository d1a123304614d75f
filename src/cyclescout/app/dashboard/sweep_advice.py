"""Which fields to sweep first, from the last exploration of the same workload on the same target."""

from dataclasses import dataclass
from threading import Lock

from pydantic_core import from_json, to_json

from cyclescout.app.service.context import Service
from cyclescout.app.storage.explorations import load_summary
from cyclescout.app.storage.listings import list_explorations
from cyclescout.app.storage.specs import ExplorationSpec, load_spec
from cyclescout.common.cache import FileCache, digest
from cyclescout.explorer.platforms.kinds import platform_of
from cyclescout.explorer.sweeps.fields import costliest_stage, slowdowns_percent

_MOST_CYCLES = 10**8
"""A longer stage would keep the page waiting, as it is simulated once for each field."""
_simulating = Lock()
_PATIENCE_S = 5


@dataclass(frozen=True, slots=True)
class SweepAdvice:
    exploration_id: str
    stage: str
    slowdowns_percent: dict[str, float]


def sweep_advice(service: Service, workload: str, target: str) -> SweepAdvice | None:
    """None if there is no such exploration, or if the advice would take too long."""
    with service.reading() as session:
        found = list_explorations(session, limit=1, status="succeeded", workload=workload, target=target).items
        if not found:
            return None
        spec, result = load_spec(session, job_id=found[0].id), load_summary(session, exploration_id=found[0].id).result
    assert isinstance(spec, ExplorationSpec)
    core, stage = platform_of(spec.target).core, costliest_stage(result)
    if core is None or stage.winner.cycles > _MOST_CYCLES:
        return None
    if not _simulating.acquire(timeout=_PATIENCE_S):
        return None
    try:
        key = digest(found[0].id, core.cycle_determinants, stage.winner.config)
        content = FileCache().fetch("slowdowns", key, lambda: to_json(slowdowns_percent(result, core)))
    finally:
        _simulating.release()
    return SweepAdvice(found[0].id, stage.name, from_json(content))
