"""What people do, in a real browser."""

import csv
import json
import re
import shlex

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.site import Site, store, strict_page, unfold

TOKEN = "a-token-for-this-test"


@pytest.fixture(scope="module")
def site(tmp_path_factory, explored):
    with Site(tmp_path_factory.mktemp("site"), workers=1) as running:
        running.paper = store(running.service, *explored)
        yield running


@pytest.fixture
def page(browser, site):
    with strict_page(browser, site.address) as opened:
        yield opened


def listed(page):
    return page.locator("#table tbody th code")


def keep_only(page, axis, *values):
    for box in page.locator(f'[name="axis.{axis}"]').all():
        box.set_checked(box.get_attribute("value") in values)


def test_submit_watch_compare_and_download(page, site):
    page.goto("/")
    page.get_by_role("link", name="New exploration").click()
    expect(page.locator("#equivalents")).to_contain_text("cyclescout explore tls13 --target nrf52840")
    page.get_by_label("Workload", exact=True).select_option("ssl-handset")
    page.get_by_label("Chip", exact=True).select_option("handset")
    expect(page.locator("#count")).to_contain_text("450 configurations")
    unfold(page)
    keep_only(page, "algorithm", "2", "4")
    keep_only(page, "block_bits", "512")
    page.get_by_label("Seed", exact=True).fill(" 2 ")
    expect(page.locator("#count")).to_contain_text("36 configurations")
    expect(page.locator("#equivalents")).to_contain_text("--seed 2 --axis algorithm=2,4 --axis block_bits=512")
    body = json.loads(shlex.split(page.locator("#equivalents pre").last.inner_text())[-1])
    assert body == {
        "workload": "ssl-handset",
        "target": "handset",
        "seed": 2,
        "axes": {"algorithm": [2, 4], "block_bits": [512]},
    }

    page.get_by_role("button", name="Start the exploration").dblclick()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("heading", name="The whole ranking")).to_be_visible(timeout=120_000)
    (made,) = [job for job in httpx.get(f"{site.address}/api/v1/explorations").json()["items"] if job["seed"] == 2]
    expect(page.locator(".verdict")).to_contain_text(f"takes {made['adaptive_ms']:.2f} ms")
    expect(page.locator(".winner", has_text="client-sign")).to_contain_text(made["winners"][1]["config"])

    page.get_by_text("Download report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert download.value.suggested_filename == f"ssl-handset-handset-{made['id']}.csv"
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert sum(line["rank"] != "" for line in csv.DictReader(file)) == 3 * 36

    page.get_by_role("main").get_by_role("link", name="Compare").click()
    page.locator("select[name=b]").select_option(site.paper)
    expect(page.get_by_role("row", name="Seed")).to_have_text(re.compile(r"Seed\s*2\s*1"))
    expect(page.locator(".chart svg").first).to_contain_text("In B (ms, estimated)")


def test_filters_order_and_page_stand_in_the_url(page, site, exploration):
    rows = exploration.stage_named("client-sign").ranking
    page.goto(f"/explorations/{site.paper}")
    expect(page.locator(".winner", has_text="client-sign")).to_contain_text(re.compile("× faster than with “No CRT”"))
    page.get_by_label("Stages").get_by_role("link", name="client-sign").click()
    expect(listed(page).first).to_have_text(rows[0].config)
    page.locator("summary", has_text="Chinese remainders").click()
    page.get_by_label("No CRT").check()
    expect(page.get_by_role("status")).to_contain_text("150 of 450")
    page.locator("summary", has_text="Limits").click()
    page.get_by_label("RAM (bytes) at most").fill("2,000")
    rows = [row for row in rows if row.parameters["crt"] == "none" and row.ram_bytes <= 2000]
    expect(page.get_by_role("status")).to_contain_text(f"{len(rows)} of 450")
    expect(page.locator("#analysis")).to_contain_text(f"estimates of {len(rows)} configurations")

    page.keyboard.press("Escape")
    for order in "ascending", "descending":
        page.get_by_role("link", name="Code").click()
        expect(page.locator("[aria-sort]", has_text="Code")).to_have_attribute("aria-sort", order)
    page.get_by_role("link", name="Next").click()
    ordered = [row.config for row in sorted(rows, key=lambda row: -row.code_bytes)]
    expect(listed(page)).to_have_text(ordered[15:30])
    assert page.url.endswith("?stage=client-sign&axis.crt=none&max_ram_bytes=2000&sort=-code_bytes&page=2")
    page.reload()
    expect(listed(page)).to_have_text(ordered[15:30])
    page.go_back()
    expect(listed(page)).to_have_text(ordered[:15])

    page.get_by_label("Search the configurations").fill("karatsuba")
    expect(listed(page)).to_have_text([config for config in ordered if config.startswith("algo4")])
    page.get_by_label("Search the configurations").fill("no such thing")
    expect(page.get_by_text("No configuration passes these filters")).to_be_visible()
    page.get_by_role("link", name="Clear the filters").click()
    expect(listed(page)).to_have_count(15)


def test_a_row_is_compared_and_simulated_by_keyboard(page, site, exploration):
    stage = exploration.stages[0]
    row, other = stage.ranking[7], stage.ranking[20]
    page.goto(f"/explorations/{site.paper}")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.locator("summary", has_text="Radix").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_label("32-bit digits")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_label("32-bit digits")).to_be_hidden()

    page.locator("#table").get_by_role("link", name=row.config, exact=True).press("Enter")
    page.get_by_label("Compare with").fill(other.config)
    page.keyboard.press("Enter")
    expect(page.locator(".pair")).to_contain_text(f"{other.estimated_cycles:,}")
    page.get_by_role("button", name="Simulate it now").press("Enter")
    expect(page.locator(".figure .badge")).to_have_text("simulated", timeout=120_000)
    expect(page.get_by_label("Compare with")).to_have_value(other.config)
    cycles = int(re.search(r"Simulated\s*([\d,]+)", page.locator(".facts").inner_text())[1].replace(",", ""))
    assert cycles == pytest.approx(row.estimated_cycles, rel=0.03)


def test_errors_stand_beside_their_fields_and_the_input_is_kept(page):
    page.goto("/explorations/new?workload=ssl-handset&target=handset")
    unfold(page)
    page.get_by_label("Key size").fill("7")
    expect(page.locator("#error-bits")).to_contain_text("Try 1024")
    page.get_by_label("Seed", exact=True).fill("<b>many")
    keep_only(page, "crt", "mrc")
    page.get_by_role("button", name="Start the exploration").click()
    expect(page.locator("#error-seed")).to_have_text("Seed: expected a whole number. Try 1.")
    expect(page.get_by_label("Seed", exact=True)).to_have_value("<b>many")
    expect(page.locator('[name="axis.crt"]:checked')).to_have_count(1)

    page.get_by_label("Seed", exact=True).fill("")
    page.get_by_label("Key size").fill("")
    expect(page.locator("#count")).to_contain_text("150 configurations")
    expect(page.locator(".error:visible")).to_have_count(0)
    keep_only(page, "crt")
    expect(page.locator("#error-axes")).to_contain_text("Keep at least one value")
    page.get_by_label("Workload", exact=True).select_option("rsa")
    expect(page.locator('[name="axis.block_bits"]')).to_have_count(0)
    expect(page.locator("#equivalents pre").first).to_have_text("cyclescout explore rsa --target handset")


def test_a_batch_with_a_sweep_ends_in_a_heat_map(page):
    page.goto(
        "/batches/new?workload=ssl-handset&target=handset&axis.algorithm=2&axis.block_bits=512&axis.cache=none&verify=0"
    )
    unfold(page)
    page.get_by_label("Seeds").fill("3, 4")
    page.get_by_label("Field", exact=True).fill("clock_hz")
    page.get_by_label("Values", exact=True).fill("1000000, 2000000")
    page.get_by_label("Your area for each").fill("5, 6")
    expect(page.locator("#count")).to_contain_text("4 explorations")
    page.get_by_role("button", name="Start the batch").click()
    expect(page.get_by_role("heading", name="Winners")).to_be_visible(timeout=120_000)
    page.get_by_role("link", name="clock_hz").click()
    expect(page.locator(".heat thead")).to_contain_text("2000000")
    slow, fast = (float(text[:-3].replace(",", "")) for text in page.locator(".heat td b").all_inner_texts()[:2])
    assert slow == pytest.approx(2 * fast, rel=1e-3)
    page.locator(".chart").first.scroll_into_view_if_needed()
    expect(page.locator(".chart svg")).to_have_count(2)
    expect(page.locator(".chart svg").first).to_contain_text("seed 4")

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No batch yet")).to_be_visible()


def test_a_lost_connection_says_so_and_recovers_and_a_job_can_be_cancelled(browser, tmp_path, explored):
    with Site(tmp_path) as site, strict_page(browser, site.address) as page:
        page.tolerated += ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "htmx:sendError", "htmx:afterRequest"]

        def filter_in_vain():
            page.get_by_label("Search the configurations").fill("algo5")
            expect(page.get_by_role("alert")).to_contain_text("connection to the service is lost")

        page.goto(f"/explorations/{store(site.service, *explored)}")
        expect(page.locator(".effects")).to_be_visible()
        site.restart(filter_in_vain)
        expect(page.get_by_role("status")).to_contain_text("90 of 450")
        expect(page.get_by_role("alert")).to_be_hidden()

        page.get_by_role("link", name="Edit and run again").click()
        page.get_by_role("button", name="Start the exploration").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        site.restart(lambda: expect(page.get_by_role("alert")).to_be_visible())
        expect(page.get_by_role("alert")).to_be_hidden()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_text("This exploration was cancelled")).to_be_visible()


def test_with_tokens_one_signs_in_and_out(browser, tmp_path):
    with Site(tmp_path, tokens=[TOKEN]) as site, strict_page(browser, site.address) as page:
        page.tolerated.append("status of 403")
        page.goto("/explorations/new?seed=5")
        page.get_by_label("Token").fill("a wrong one")
        page.keyboard.press("Enter")
        expect(page.get_by_text("not one of this service's tokens")).to_be_visible()
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Seed", exact=True)).to_have_value("5")
        assert "Bearer $TOKEN" in page.content()
        assert TOKEN not in page.content()
        page.get_by_role("button", name="Start the exploration").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        page.tolerated += ["status of 401", "Error Code 401"]
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        page.goto("/")
        expect(page.get_by_label("Token")).to_be_visible()
