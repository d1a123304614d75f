"""A setting with its costs, held against the user's limits and against what may be shipped."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import log

from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.pipeline.verifying.constant_time import concerns_on
from cyclescout.explorer.results import AlternativeRow
from cyclescout.explorer.results.limits import Demands
from cyclescout.explorer.spaces.space import Concern
from cyclescout.families.libraries.search import Standing
from cyclescout.families.libraries.settings import Setting, Settings
from cyclescout.families.libraries.timing import Costs

_LEAST_GAIN = 1e-4
"""Times that differ by less count as equal, so that no line is changed for nothing."""
SECRET_LOOKUP = Concern(
    "It indexes tables by secrets, which is safe only where every read takes the same time.",
    is_avoidable=True,
    is_secret_lookup=True,
)
SECRET_PRODUCT = Concern(
    "It multiplies secrets with an instruction that ends early on small operands on this core.", is_avoidable=True
)


@dataclass(frozen=True)
class Judge:
    name: str
    settings: Settings
    question: Question
    common_concerns: Sequence[Concern]
    """Those of every setting, such as a weak key."""
    axes_with_leaking_products: Collection[str]
    """Those that serve a stage with a secret, on a core whose multiplier ends early."""

    def config(self, setting: Setting) -> str:
        return " ".join((self.name, *(f"{axis}={value}" for axis, value in self.settings.changed(setting).items())))

    def standing(self, setting: Setting, costs: Costs) -> Standing:
        """Safety, then the limits, then the objective. Of equals, the one with fewer changes."""
        options = self.question.options
        unsafe = [] if options.include_unsafe else [found for found in self._concerns(setting) if found.is_avoidable]
        excess = sum(self.question.limits.excesses(demands_of(costs)).values())
        time = round(log(costs.cycles) / _LEAST_GAIN)
        aim = {"ram": costs.ram_bytes, "code": costs.code_bytes}.get(options.objective, time)
        change_count = len(self.settings.changed(setting))
        return Standing(len(unsafe), excess, (aim, time, change_count, costs.cycles, costs.ram_bytes, costs.code_bytes))

    def row(self, setting: Setting, costs: Costs) -> AlternativeRow:
        concerns = self._concerns(setting)
        return AlternativeRow(
            config=self.config(setting),
            settings=self.settings.named(setting),
            basis="simulated",
            cycles=costs.cycles,
            cycles_by_stage=dict(costs.cycles_by_stage),
            ram_bytes=costs.ram_bytes,
            code_bytes=costs.code_bytes,
            deployable=not any(concern.prevents_deployment for concern in concerns),
            warnings=tuple(dict.fromkeys(concern.warning for concern in concerns)),
            broken_limits=self.question.limits.complaints(demands_of(costs)),
            stack_bytes=costs.stack_bytes,
            heap_bytes=costs.heap_bytes,
        )

    def _concerns(self, setting: Setting) -> Sequence[Concern]:
        choices = self.settings.choices(setting)
        multiplying = (axis for axis, choice in zip(self.settings.axes, choices, strict=True) if choice.multiplies_long)
        found = [
            *self.common_concerns,
            *(Concern(choice.unsafe, is_avoidable=True) for choice in choices if choice.unsafe),
            *(SECRET_LOOKUP for choice in choices if choice.looks_up_secrets),
            *(SECRET_PRODUCT for axis in multiplying if axis in self.axes_with_leaking_products),
            *(Concern(choice.warning, prevents_deployment=False) for choice in choices if choice.warning),
        ]
        return concerns_on(self.question.platform.target.capabilities, found)


def demands_of(costs: Costs) -> Demands:
    longest_cycles = max(costs.cycles_by_stage.values())
    return Demands(costs.ram_bytes, costs.code_bytes, longest_cycles, costs.cycles, has_margin=False)
