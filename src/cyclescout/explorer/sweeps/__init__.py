"""Sweeps for architects: one target in many variants, what each costs, and where the winner changes."""

from cyclescout.explorer.sweeps.curves import Outcome, Point, SweepPlan, SweepResult, summarise
from cyclescout.explorer.sweeps.schema import Sweep
from cyclescout.explorer.sweeps.variants import Variant, variants

__all__ = ["Outcome", "Point", "Sweep", "SweepPlan", "SweepResult", "Variant", "summarise", "variants"]
