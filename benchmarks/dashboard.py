"""How soon a result of 10,000 rows can be used, in Chromium, and how large its report is."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import httpx

from benchmarks.figures import Figure
from cyclescout.explorer import explore
from tests.support.site import Site, chromium, enlarged, store, strict_page

ROWS = 10_000
_VISITS = 5


def _milliseconds(action: Callable[[], object]) -> float:
    start = perf_counter()
    action()
    return 1000 * (perf_counter() - start)


def _visit(browser, site: Site, exploration_id: str) -> tuple[float, float, float]:
    """With nothing in the browser's cache."""
    with strict_page(browser, site.address) as page:

        def filter_rows() -> None:
            page.get_by_label("Search the configurations").fill("karatsuba")
            page.wait_for_function("() => document.querySelector('[role=status]').textContent.includes('filters')")

        # The load event follows every script but the chart library, so filters and sorting work from then on.
        usable = _milliseconds(lambda: page.goto(f"/explorations/{exploration_id}"))
        page.locator("#analysis").evaluate("(part) => part.scrollIntoView()")
        charts = _milliseconds(lambda: page.wait_for_function("() => document.querySelector('#analysis svg')"))
        return usable, usable + charts, _milliseconds(filter_rows)


def measure() -> Iterator[Figure]:
    calibrations = []
    paper = explore("ssl-handset", "handset", on_calibration=calibrations.append)
    with (
        TemporaryDirectory() as folder,
        Site(Path(folder)) as site,
        chromium(shutil.which("chromium-headless-shell")) as browser,
    ):
        small, large = (store(site.service, each, calibrations) for each in (paper, enlarged(paper, ROWS)))
        visits = [_visit(browser, site, large) for _ in range(_VISITS)]
        usable, charts, filtering = zip(*visits, strict=True)
        yield Figure(f"result page of {ROWS:,} rows, usable: median", median(usable), "ms", at_most=1000)
        yield Figure("the same, slowest, with the server's first page", max(usable), "ms")
        yield Figure("the same with its charts drawn: median", median(charts), "ms")
        yield Figure("a search, its 200 ms wait for typing included: median", median(filtering), "ms", at_most=1000)
        for what, exploration_id in ("the paper's exploration", small), (f"{ROWS:,} rows", large):
            report = httpx.get(f"{site.address}/api/v1/explorations/{exploration_id}/report", timeout=60)
            yield Figure(f"HTML report of {what}", len(report.raise_for_status().content) / 1e6, "MB", at_most=2)
