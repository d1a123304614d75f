"""Reports as one HTML file."""

from typing import Any

from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.charts import batches, rankings
from cyclescout.app.reports.matrix import BatchResults, Matrix
from cyclescout.app.reports.overview import shared_winners
from cyclescout.app.reports.schemes import compared_schemes
from cyclescout.app.reports.templating import render
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.studies import StoredStudy

MAX_BYTES = 2_000_000
"""The chart library and the font take 1.2 million of them."""
_MAX_CHARTED_STAGES = 8
_MAX_POINTS_OF_ALL_STAGES = 1400
_MAX_LISTED = 20
_MAX_FUNCTIONS = 200


def of_exploration(stored: StoredExploration) -> bytes:
    leads = [group.lead.name for group in shared_winners(stored.result)]
    most = min(len(leads), _MAX_CHARTED_STAGES)
    limit = min(rankings.MAX_POINTS, _MAX_POINTS_OF_ALL_STAGES // most)
    return _within_limit("exploration_report.html", most, stored=stored, leads=leads, point_limit=limit)


def of_batch(found: BatchResults) -> bytes:
    matrix = Matrix(found.batch)
    parts = {"batch": found.batch, "found": found.results, "matrix": matrix, "charts": batches.sweep_charts(matrix)}
    judged = {"verdict": batch_verdict(found), "schemes": compared_schemes(found)}
    return _within_limit("batch_report.html", _MAX_LISTED, **judged, **parts)


def of_study(stored: StoredStudy) -> bytes:
    return render("study_report.html", stored=stored).encode()


def of_measurement(stored: StoredMeasurement) -> bytes:
    return _within_limit("measurement_report.html", _MAX_FUNCTIONS, stored=stored)


def _within_limit(template: str, most: int, **context: Any) -> bytes:
    """`most` is how many stages have charts, or how many items a list has. It is halved until the report fits."""
    while len(content := render(template, most=most, **context).encode()) >= MAX_BYTES and most > 1:
        most //= 2
    return content
