"""What a ranking says about its parameters, its trade-offs and its winner.

>>> from cyclescout.explorer.analysis import parameter_effects
>>> parameter_effects(stage.axes, stage.ranking)[0].axis.name  # doctest: +SKIP
"""

from cyclescout.explorer.analysis.call_flow import CacheUse, Flow, cache_uses, call_flow
from cyclescout.explorer.analysis.effects import AxisEffect, ValueEffect, parameter_effects, varying_axes
from cyclescout.explorer.analysis.front import pareto_front
from cyclescout.explorer.analysis.reasons import Reason, distinct_programs, reasons_for

__all__ = [
    "AxisEffect",
    "CacheUse",
    "Flow",
    "Reason",
    "ValueEffect",
    "cache_uses",
    "call_flow",
    "distinct_programs",
    "parameter_effects",
    "pareto_front",
    "reasons_for",
    "varying_axes",
]
