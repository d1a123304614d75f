"""Sweeps for architects: one target in many variants, what each costs, and where the winner changes."""

from cyclescout.explorer.sweeps.curves import Point, SweepPlan, SweepResult, SweptRun, summarise
from cyclescout.explorer.sweeps.schema import Sweep
from cyclescout.explorer.sweeps.variants import Variant, variants

__all__ = ["Point", "Sweep", "SweepPlan", "SweepResult", "SweptRun", "Variant", "summarise", "variants"]
