"""What an exploration finds. These are also the shapes of its JSON."""

from cyclescout.explorer.results.alternatives import Alternative, AlternativeRow, Change, Failure, Header
from cyclescout.explorer.results.exploration import Exploration, SharedChoice, Standing, Timing, Totals, Verdict
from cyclescout.explorer.results.provenance import Provenance
from cyclescout.explorer.results.rows import Accuracy, Basis, Row
from cyclescout.explorer.results.stages import Footprint, LengthCost, StageResult

__all__ = [
    "Accuracy",
    "Alternative",
    "AlternativeRow",
    "Basis",
    "Change",
    "Exploration",
    "Failure",
    "Footprint",
    "Header",
    "LengthCost",
    "Provenance",
    "Row",
    "SharedChoice",
    "StageResult",
    "Standing",
    "Timing",
    "Totals",
    "Verdict",
]
