"""Reports as one HTML file."""

from cyclescout.app.reports.charts import batches, rankings
from cyclescout.app.reports.matrix import BatchResults, Matrix
from cyclescout.app.reports.templating import render
from cyclescout.app.storage.explorations import StoredExploration

# The chart library takes 1.2 of a report's 2 MB. These keep the rest within bounds, however large the result.
_MAX_CHARTED_STAGES = 8
_MAX_POINTS_OF_ALL_STAGES = 1400
_MAX_LISTED = 20


def of_exploration(stored: StoredExploration) -> bytes:
    charted = min(len(stored.result.stages), _MAX_CHARTED_STAGES)
    limit = min(rankings.MAX_POINTS, _MAX_POINTS_OF_ALL_STAGES // charted)
    return render("exploration_report.html", stored=stored, charted_stage_count=charted, point_limit=limit).encode()


def of_batch(found: BatchResults) -> bytes:
    matrix = Matrix(found.batch)
    parts = {"matrix": matrix, "charts": batches.sweep_charts(matrix)}
    return render("batch_report.html", batch=found.batch, found=found.results, most=_MAX_LISTED, **parts).encode()
