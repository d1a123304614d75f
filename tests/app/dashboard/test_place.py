"""The user's place, focus, filters and comparison are kept. One server and one browser serve all."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from cyclescout.explorer import Options, explore
from tests.support.site import Site, store, strict_page

TIGHT = Options(bits=1024, verify=0, axes={"algorithm": [2], "block_bits": [512]}, max_ram_bytes=100)
LABELS = """(chart) => [...chart.querySelectorAll("svg text")].map((text) => {
    const {left, right, top, bottom} = text.getBoundingClientRect();
    return [text.textContent, left + 1, right - 1, top + 2, bottom - 2];
})"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, explored):
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.paper = store(running.service, *explored)
        running.tight = store(running.service, explore("ssl-handset", "handset", TIGHT))
        yield running


@pytest.fixture
def page(browser, site):
    with strict_page(browser, site.address) as opened:
        yield opened


def settled(page):
    """The charts come last, and change the page's height."""
    expect(page.locator(".effects")).to_be_attached()
    return page.evaluate("scrollY")


def test_a_tab_a_sort_and_a_page_keep_the_ranking_in_view_with_its_filters_and_the_focus(page, site, exploration):
    page.goto(f"/explorations/{site.paper}")
    settled(page)
    page.get_by_role("link", name="go to the ranking").click()
    place, first_row = settled(page), page.locator("#table tbody tr").first
    page.get_by_label("Search the configurations").fill("no crt")
    expect(page.get_by_role("status")).to_contain_text("150 of 450")

    tab = page.get_by_label("Stages").get_by_role("link", name="client-sign")
    sort = page.locator("#sort-ram_bytes")
    for link, is_done in (tab, "[aria-current]:text('client-sign')"), (sort, "[aria-sort]:has-text('RAM')"):
        link.click()
        expect(page.locator(is_done)).to_be_visible()
        assert settled(page) == pytest.approx(place, abs=2)
        expect(link).to_be_focused()
    rows = [row for row in exploration.stage_named("client-sign").ranking if row.parameters["crt"] == "none"]
    rows.sort(key=lambda row: row.ram_bytes)
    expect(first_row).to_contain_text(rows[0].config)

    last = page.get_by_role("link", name="Last")
    last.click()
    expect(first_row).to_contain_text(rows[135].config)
    expect(first_row).to_be_in_viewport(ratio=1)
    expect(last).to_be_focused()

    place, address = settled(page), page.url
    first_row.get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(rows[135].config)
    page.go_back()
    assert settled(page) == pytest.approx(place, abs=2)
    expect(page.get_by_label("Search the configurations")).to_have_value("no crt")

    page.goto("/")
    page.goto(address)
    expect(first_row).to_contain_text(rows[135].config)
    expect(first_row).to_be_in_viewport()
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.get_by_label("Search the configurations")).to_be_focused()
    expect(page.locator("[aria-sort]")).to_contain_text("RAM")


def test_compare_follows_its_pickers_and_back_returns_to_the_earlier_pair(page, site):
    page.goto(f"/compare?a={site.paper}&b={site.paper}")
    picker, second = page.get_by_label("Exploration B"), page.locator(".verdict").last
    picker.focus()
    picker.select_option(site.tight)
    expect(second).to_contain_text("Nothing fits the limits")
    expect(picker).to_be_focused()
    # 1024 bits is the workload's own size, so stating it makes no difference.
    names = page.get_by_label("Settings that differ").locator("tbody th")
    expect(names).to_have_text(["Programs to simulate", "axes.algorithm", "axes.block_bits", "Max RAM (bytes)"])
    page.go_back()
    expect(picker).to_have_value(site.paper)
    expect(second).not_to_contain_text("Nothing fits the limits")


def test_code_that_breaks_a_limit_and_a_deletion_are_asked_about_first(page, site):
    page.goto(f"/explorations/{site.tight}")
    expect(page.locator(".limits .broken")).to_contain_text("of 100 bytes")
    page.get_by_text("Export C").click()
    page.get_by_label("I know that this is not deployable").check()
    expect(page.locator("form.popup:invalid")).to_contain_text("over the limit of 100")
    page.get_by_label("I know that this breaks my limits").check()
    sent = page.locator("form.popup:valid").evaluate("(form) => Object.fromEntries(new FormData(form))")
    assert sent == {"format": "c", "allow_undeployable": "true", "allow_over_limits": "true"}

    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    page.get_by_role("button", name="Delete").click()
    assert "the rankings of its 3 stages" in questions[0]
    assert page.reload().ok


def test_no_two_labels_of_a_call_graph_overlap(page, site, exploration):
    stage = exploration.stage_named("client-sign")
    busiest = max(stage.ranking, key=lambda row: len(stage.call_graphs[row.program]))
    page.goto(f"/explorations/{site.paper}/configuration?stage={stage.name}&config={busiest.config}")
    chart = page.locator(".chart.flows")
    chart.scroll_into_view_if_needed()
    expect(chart.locator("svg text").first).to_be_attached()
    labels = chart.evaluate(LABELS)
    assert len(labels) > 30
    for (name, left, right, top, bottom), (other, *box) in combinations(labels, 2):
        assert right <= box[0] or box[1] <= left or bottom <= box[2] or box[3] <= top, (name, other)
