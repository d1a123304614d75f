from zipfile import ZipFile

import httpx
from playwright.sync_api import expect

from cyclescout.explorer import Options, explore
from cyclescout.explorer.platforms.boards.schema import target_or_board
from tests.support.boards import SMALL_BITS, simulated_log
from tests.support.site import SCRIPT, Site, store, strict_page


def test_download_the_bench_upload_its_log_and_see_a_measured_result(browser, explored, tmp_path):
    (tmp_path / "cut.log").write_text(simulated_log()[:60_000])
    (tmp_path / "whole.log").write_text(
        "I (31) boot: a console prints much besides the bench\n" * 25_000 + simulated_log()
    )
    (tmp_path / "hash.log").write_text(simulated_log("sha256", 0))
    with Site(tmp_path) as site, strict_page(browser, site.address) as page:
        page.goto("/targets")
        page.get_by_role("link", name="Measure a board").click()
        expect(page.locator(".benches dt:has-text('ssl-handset') + dd")).to_have_text("rsa-blocks, 1024 bits")
        page.get_by_label("Longest key").fill(str(SMALL_BITS))
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the bench").click()
        assert f":{SMALL_BITS}:" in ZipFile(download.value.path()).read("cyclescout-bench/cs_bench_plan.h").decode()

        page.locator("#name").fill(SCRIPT)
        page.get_by_label("Core clock").fill("48,5")
        page.get_by_label("Energy").fill("90")
        for log, words in (("cut.log", "Routines are missing"), ("whole.log", "48.5 MHz")):
            page.get_by_label("Log or CSV").set_input_files(tmp_path / log)
            page.get_by_role("button", name="Fit and add").click()
            expect(page.get_by_role("main")).to_contain_text(words)
        expect(page.get_by_role("heading", level=1)).to_contain_text(SCRIPT)

        page.get_by_role("link", name="Add a bench").click()
        page.get_by_label("Log or CSV").set_input_files(tmp_path / "hash.log")
        page.get_by_label("Core clock").fill("50 MHz")
        page.get_by_role("button", name="Fit and add").click()
        expect(page.get_by_role("alert")).to_contain_text("would lose its clock of 48,500,000 Hz")
        page.get_by_role("button", name="Update it").click()
        for words in ("50 MHz", "90 pJ", "sha256", f"rsa-blocks, up to {SMALL_BITS} bits"):
            expect(page.get_by_role("main")).to_contain_text(words)
        page.get_by_role("link", name="Explore on it").click()
        expect(page.locator("#count")).to_contain_text(f"generated, of {SMALL_BITS} bits")
        page.get_by_label("Workload", exact=True).select_option("rsa")
        expect(page.locator("#error-target")).to_contain_text("lacks a bench that rsa needs")

        board, calibrations = target_or_board(httpx.get(f"{site.address}/api/v1/targets").json()[-1], ""), []
        result = explore("ssl-handset", board, Options(bits=SMALL_BITS), on_calibration=calibrations.append)
        measured = store(site.service, result, calibrations)
        page.goto(f"/explorations/{measured}")
        for words in ("measured on the board", "nothing is simulated", "µJ"):
            expect(page.locator(".verdict")).to_contain_text(words)
        page.goto(f"/compare?a={measured}&b={store(site.service, *explored)}")
        expect(page.get_by_role("main")).to_contain_text("is not ranked in")
