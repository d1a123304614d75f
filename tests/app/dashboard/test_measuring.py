"""From the form to a profile and a comparison, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.app.dashboard.test_every_page import SCREENS, check
from tests.support.own_programs import slower_squaring, squaring
from tests.support.site import Site, strict_page


@pytest.fixture
def page(browser, tmp_path):
    with Site(tmp_path, workers=1) as site, strict_page(browser, site.address, **SCREENS["narrow and dark"]) as page:
        yield page


def choose(page, elf):
    page.get_by_label("ELF file").set_input_files({"name": "<img src=x>.elf", "mimeType": "", "buffer": elf})


def test_two_builds_are_timed_and_compared(page):
    page.goto("/measurements")
    page.get_by_role("link", name="Time a function").click()
    start = page.get_by_role("button", name="Measure")
    start.click()
    expect(page.locator("#error-elf")).to_contain_text("Choose the file")
    expect(page.locator("#error-function")).to_contain_text("this is needed")
    check(page, 0)
    choose(page, squaring())
    page.get_by_label("Chip").select_option("ibex")
    for label, text in {"Function": "cs_test", "Arguments": "3, 0", "Must return": "8 1"}.items():
        page.get_by_label(label, exact=True).fill(text)
    start.click()
    expect(page.locator("#error-expect")).to_contain_text("one number or name")

    # The refusal has not lost the file.
    page.get_by_label("Must return").fill("81")
    start.click()
    expect(page.locator(".verdict")).to_contain_text("takes 18 cycles")
    expect(page.locator(".profile tbody th")).to_have_text(["square", "cs_test"])
    check(page, 0)

    page.get_by_role("link", name="Edit and run again").click()
    choose(page, slower_squaring())
    start.click()
    expect(page.locator(".verdict")).to_contain_text("It returned 81 (0x51), as expected.")
    page.get_by_role("main").get_by_role("link", name="Compare").click()
    expect(page.get_by_role("main")).to_contain_text("Functions that grew: square (time +20.00 %")
    check(page, 0)
    page.goto("/measurements")
    expect(page.locator("tbody tr")).to_have_count(2)
    check(page, 0)
