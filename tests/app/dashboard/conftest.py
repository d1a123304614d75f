import pytest
from playwright.sync_api import expect

from tests.support.packages import require
from tests.support.site import chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    # Playwright holds the thread's event loop while it runs, so it must not outlive the module.
    with chromium(require("chromium-headless-shell")) as launched:
        yield launched
