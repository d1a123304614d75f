"""Each page in a real browser: it draws, it is accessible, it fits, and names stay text."""

import httpx
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cyclescout.app.dashboard.rendering import url
from cyclescout.app.storage.batches import load_batch
from tests.support.site import FORMULA, PIPE, SCRIPT, Site, explore_with_odd_names, store, store_batch, strict_page
from tests.support.studies import ODD_NAME, store_study

# Axe's whole answer would take longer to leave the browser than to compute.
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact)).map(({id, nodes}) => [id, nodes[0].html])"""
SCREENS = {
    "wide and light": {"viewport": {"width": 1360, "height": 900}, "color_scheme": "light"},
    "narrow and dark": {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"},
}


@pytest.fixture(scope="module")
def site(tmp_path_factory, explored):
    with Site(tmp_path_factory.mktemp("site")) as site:
        odd, calibrations = explore_with_odd_names()
        site.paper, site.odd = store(site.service, *explored), store(site.service, odd, calibrations)
        members = [({"target": "handset"}, explored[0]), ({"target": FORMULA}, odd), ({"target": PIPE}, SCRIPT)]
        batch = store_batch(site.service, SCRIPT, members)
        with site.service.reading() as session:
            failed = load_batch(session, batch_id=batch).members[-1].id
        queued = httpx.post(f"{site.address}/api/v1/explorations", json={"workload": "rsa", "target": "ibex"}).json()
        study = store_study(site.service)
        row = url(f"/explorations/{site.odd}/configuration", stage=PIPE, config="algo2-b512-mrc-r32-intramm")
        # Each with words that it must show, and the number of its charts.
        site.pages = {
            "/": (SCRIPT, 0),
            f"/explorations/{site.odd}": (PIPE, 4),
            f"/explorations/{site.odd}/again": ("18 configurations", 0),
            f"/explorations/{failed}": (SCRIPT, 0),
            f"/explorations/{queued['id']}": ("Waiting for a worker", 0),
            row: ("Its cache hits", 1),
            f"/compare?a={site.odd}&b={site.odd}": ("Both have the same winner", 1),
            "/batches": ("1 failed", 0),
            "/choose": ("7 schemes", 0),
            "/batches/new": ("1 exploration", 0),
            f"/batches/{batch}": (FORMULA, 0),
            "/studies": (ODD_NAME, 0),
            f"/studies/{study}": ("MULMOD buys most", 4),
            f"/studies/{study}/again": ("Start the study", 0),
            "/calibrations": ("handset", 0),
            f"/calibrations/{calibrations[0].id}?routine=cs_mp_divide": ("fitted surface", 2),
            "/space?axis.crt=mrc": ("150 configurations, 105 distinct programs", 0),
            "/boards": ("Download the bench", 0),
            "/targets": ("cortex-m4", 0),
        }
        site.reports = {f"explorations/{site.odd}": 4, f"batches/{batch}": 0}
        yield site


def check(page, chart_count):
    expect(page.locator("figure.chart")).to_have_count(chart_count)
    for chart in page.locator("figure.chart").all():
        chart.scroll_into_view_if_needed()
        expect(chart.locator("svg text").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} is too wide"
    assert page.locator("main img").count() == 0
    page.evaluate(Axe().axe_script)
    assert page.evaluate(SERIOUS_FINDINGS) == [], page.url


@pytest.mark.parametrize("screen", SCREENS)
def test_every_page_draws_fits_and_is_accessible(browser, site, screen):
    with strict_page(browser, site.address, **SCREENS[screen]) as page:
        for path, (words, chart_count) in site.pages.items():
            assert page.goto(path).ok
            expect(page.get_by_role("main")).to_contain_text(words)
            check(page, chart_count)


def test_a_report_opens_offline_and_prints_all_its_charts(browser, site, tmp_path):
    for subject, chart_count in site.reports.items():
        file = tmp_path / f"{chart_count}.html"
        file.write_bytes(httpx.get(f"{site.address}/api/v1/{subject}/report").content)
        with strict_page(browser, file.as_uri(), offline=True) as page:
            page.goto(file.as_uri())
            assert page.pdf().startswith(b"%PDF")
            assert page.locator("figure.chart svg").count() == chart_count
            check(page, chart_count)


def test_a_charts_tooltip_keeps_a_name_as_text_and_a_dot_leads_to_its_row(browser, site):
    def centre_of_last_dot(chart):
        chart.scroll_into_view_if_needed()
        expect(chart.locator("svg")).to_be_visible()
        return chart.locator(".plot").evaluate(
            """(area) => {
                const chart = echarts.getInstanceByDom(area), box = area.getBoundingClientRect();
                const {series} = chart.getOption();
                const [x, y] = chart.convertToPixel("grid", series.at(-1).data[0].slice(0, 2));
                return [box.x + x, box.y + y];
            }"""
        )

    with strict_page(browser, site.address) as page:
        page.goto(f"/explorations/{site.odd}")
        expect(page.locator(".effects")).to_be_visible()
        errors = page.locator("figure", has_text="Error of the estimates")
        page.mouse.move(*centre_of_last_dot(errors))
        expect(errors.locator(".tip")).to_contain_text(PIPE)
        winner = page.locator(".winner code").first.inner_text()
        page.mouse.click(*centre_of_last_dot(page.locator("figure", has_text="Time against RAM")))
        expect(page.get_by_role("heading", level=1)).to_contain_text(winner)


def test_the_checks_notice_faults(browser, site):
    with pytest.raises(AssertionError, match="broken"), strict_page(browser, site.address) as page:
        page.evaluate("console.error('broken')")
    with strict_page(browser, site.address) as page:
        page.set_content("<button></button>")
        with pytest.raises(AssertionError, match="button-name"):
            check(page, 0)
