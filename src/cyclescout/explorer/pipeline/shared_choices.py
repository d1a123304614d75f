"""The outer level of selection: what a workload's stages must agree on, such as one cipher suite.

A workload's `shared` names axes, on which all stages that have one take the same value, and settings, whose value
`best` brings in the stages of all their other values. A name that is both is an axis, which the setting may fix.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cyclescout.common.errors import InputError
from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.candidates import Candidates
from cyclescout.explorer.spaces.space import Configuration, Value
from cyclescout.explorer.workloads import Workload
from cyclescout.explorer.workloads.stages import resolve_stages

BEST = "best"
MAX_AGREEMENTS = 256


@dataclass(frozen=True)
class Agreement:
    values: dict[str, Value]
    rows: Mapping[str, Sequence[Configuration]]
    """By the name of each stage that runs with these values, the configurations that are left to it."""


def list_agreements(workload: Workload, options: Options, stages: Sequence[Candidates]) -> list[Agreement]:
    """Rivals agree on nothing: each stands alone."""
    rows = {listed.stage.name: listed.configurations for listed in stages}
    if workload.rivals:
        return [Agreement({}, {name: own}) for name, own in rows.items()]
    agreements = [Agreement({}, rows)]
    for name in workload.shared or ():
        if name in workload.declared_axes:
            agreements = [narrowed for agreement in agreements for narrowed in _on_axis(agreement, name)]
        elif workload.setting_values(options.settings)[name] == BEST:
            agreements = [found for wide in agreements for found in _on_setting(wide, name, workload, options, stages)]
        if not agreements:
            raise InputError(f"The stages must share one value of {name}, but none is left to all of them.")
        if len(agreements) > MAX_AGREEMENTS:
            raise InputError(f"The stages could share more than {MAX_AGREEMENTS} sets of values. Choose fewer.")
    return agreements


def _on_axis(agreement: Agreement, axis: str) -> Iterator[Agreement]:
    values = [row.parameters[axis] for rows in agreement.rows.values() for row in rows if axis in row.parameters]
    if not values:
        yield agreement
    for value in dict.fromkeys(values):
        left = {
            stage: [row for row in rows if row.parameters.get(axis, value) == value]
            for stage, rows in agreement.rows.items()
        }
        if all(left.values()):
            yield Agreement(agreement.values | {axis: value}, left)


def _on_setting(
    agreement: Agreement, setting: str, workload: Workload, options: Options, stages: Sequence[Candidates]
) -> Iterator[Agreement]:
    agreed = {name: value for name, value in agreement.values.items() if name in workload.settings}
    listed = [candidates.stage for candidates in stages if candidates.stage.name in agreement.rows]
    for value in (value for value in workload.settings[setting].choices or () if value != BEST):
        settings = options.settings | agreed | {setting: value}
        present = resolve_stages(workload, options.model_copy(update={"settings": settings}))
        for stage in (stage for stage in present if stage not in listed):
            raise InputError(f"Stage {stage.name} runs with {setting}={value}, so it must be the same with {BEST}.")
        rows = {stage.name: agreement.rows[stage.name] for stage in present}
        yield Agreement(agreement.values | {setting: value}, rows)
