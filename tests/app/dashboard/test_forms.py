"""Forms in a real browser: Back, the state in the address, and errors. No worker runs, so jobs stay queued."""

import re
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from playwright.sync_api import expect

from cyclescout.app.storage.specs import load_spec
from cyclescout.native.meters.board.log import MAX_LOG_BYTES
from tests.support.site import Site, store, strict_page, unfold

TOKEN = "a-token-for-this-test"
PHONE = {"width": 390, "height": 844}
PEM = rsa.generate_private_key(3, 1024).private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode()


@pytest.fixture(scope="module")
def site(tmp_path_factory, explored):
    with Site(tmp_path_factory.mktemp("site")) as running:
        running.paper = store(running.service, *explored)
        yield running


@pytest.fixture
def page(browser, site):
    with strict_page(browser, site.address) as opened:
        yield opened


def press_start(page):
    page.get_by_role("button", name="Start the").click()


def started(page, site):
    """What the job that Start queues is to do."""
    press_start(page)
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    with site.service.reading() as session:
        return load_spec(session, job_id=page.url.rpartition("/")[2])


def job_count(site):
    return httpx.get(f"{site.address}/api/v1/explorations").json()["total"]


def test_back_from_a_run_shows_what_was_run_and_start_runs_it_again(page, site):
    page.goto("/explorations/new")
    page.get_by_label("Workload", exact=True).select_option("tls13-rsa")
    page.get_by_label("Chip", exact=True).select_option("cortex-m4")
    expect(page.locator("#equivalents")).to_contain_text("explore tls13-rsa --target cortex-m4")
    page.get_by_label("Role").select_option("server")
    unfold(page)
    page.locator('[name="axis.limb_bits"][value="16"]').uncheck()
    page.get_by_label("Name", exact=True).fill("the gateway")
    page.get_by_label("Max RAM").fill("6144 bytes")
    page.get_by_label("Max total time").fill("1.272 sec")
    first = started(page, site)
    assert (first.workload.name, first.target.name) == ("tls13-rsa", "cortex-m4")
    assert first.options.model_dump(exclude_defaults=True) == {
        "settings": {"role": "server"},
        "axes": {"limb_bits": [32, 30, 15]},
        "max_ram_bytes": 6144,
        "max_total_ms": 1272,
    }
    expect(page.get_by_role("heading", level=1)).to_have_text("the gateway")

    page.go_back()
    expect(page.get_by_label("Role")).to_have_value("server")
    expect(page.get_by_label("Max total time")).to_have_value("1.272 sec")
    assert parse_qs(urlsplit(page.url).query)["setting.role"] == ["server"]
    assert started(page, site) == first


def test_the_form_offers_what_the_chip_can_run_and_keeps_choices_when_it_changes(page, site):
    page.goto("/explorations/new?workload=rsa&target=cortex-m4")
    unfold(page)
    kernels = page.locator('[name="axis.kernel"]')
    expect(kernels.and_(page.locator("[value=mac]"))).to_have_count(0)
    kernels.and_(page.locator("[value=umaal]")).uncheck()
    for chip, umaal_count in ("ibex", 0), ("cortex-m4", 1):
        page.get_by_label("Chip", exact=True).select_option(chip)
        expect(kernels.and_(page.locator("[value=umaal]"))).to_have_count(umaal_count)
    page.reload()
    ticked = [box.get_attribute("value") for box in kernels.all() if box.is_checked()]
    assert ticked
    assert "umaal" not in ticked
    assert started(page, site).options.axes == {"kernel": ticked}


def test_a_key_is_never_in_the_address_and_never_dropped_without_a_word(page, site):
    page.goto("/explorations/new?workload=rsa&target=ibex")
    key, count = page.get_by_label("Your key"), job_count(site)
    key.fill(PEM[:300] + PEM[500:])
    for _ in range(2):
        with page.expect_response("**/explorations/new"):
            press_start(page)
        expect(key).to_be_focused()
    page.reload()
    with page.expect_response("**/explorations/new"):
        press_start(page)
    expect(page.locator("#error-key")).to_contain_text("Your key: paste it again")
    assert job_count(site) == count

    key.fill(PEM)
    first = started(page, site)
    assert (first.options.key.bits, first.options.key.exponent) == (1024, 3)
    page.go_back()
    expect(page.get_by_label("Use the 1024-bit RSA key")).to_be_checked()
    assert parse_qs(urlsplit(page.url).query).keys() == {"workload", "target", "key_earlier", "keys_of"}
    assert len(page.url) < 150
    assert started(page, site) == first
    page.go_back()
    page.get_by_label("Use the 1024-bit RSA key").uncheck()
    assert started(page, site).options.key is None


def test_an_error_takes_the_focus_in_a_fold_and_its_example_works(page, site):
    page.goto("/explorations/new?workload=dh&target=ibex")
    for place, label, wrong in (("bits", "Key size", "7"), ("today", "Your costs today", "private=1 s")):
        unfold(page)
        field, error = page.get_by_label(label), page.locator(f"#error-{place}")
        field.fill(wrong)
        page.get_by_text("More options").click()
        press_start(page)
        expect(field).to_be_focused()
        expect(field).to_have_attribute("aria-invalid", "true")
        expect(error).to_contain_text(label)
        field.fill(re.search(r"Try (.*)\.$", error.inner_text())[1])
        expect(error).to_be_hidden()
    assert started(page, site).options.today


def test_on_a_phone_the_first_screen_has_all_that_matters(browser, site):
    with strict_page(browser, site.address, viewport=PHONE) as page:
        page.goto("/explorations/new")
        start = page.get_by_role("button", name="Start the")
        expect(start).to_be_in_viewport(ratio=1)
        covered_from = page.locator(".start").bounding_box()["y"]
        for name in ("workload", "target", "bits", "key", "chain", "max_ram_bytes", "max_total_ms"):
            box = page.locator(f"#{name}").bounding_box()
            assert box["y"] + box["height"] <= covered_from, name
        expect(page.get_by_label("Seed", exact=True)).to_be_hidden()


def test_a_sweep_suggests_fields_from_the_last_winner(page):
    page.goto("/batches/new?workload=ssl-handset&target=cortex-m4")
    unfold(page)
    suggestions = page.locator("#sweep-suggestions")
    expect(suggestions.get_by_role("button").first).to_have_text("timing.umaal.cycles")
    page.get_by_label("cortex-m4", exact=True).uncheck()
    page.get_by_label("handset", exact=True).check()
    suggestions.scroll_into_view_if_needed()
    expect(suggestions).to_contain_text("the winner of client-sign")
    suggestions.get_by_role("button", name="timing.alu.cycles").click()
    page.get_by_label("Values", exact=True).fill("1..3")
    expect(page.locator("#count")).to_contain_text("3 explorations")
    page.reload()
    expect(page.get_by_label("Field", exact=True)).to_have_value("timing.alu.cycles")


def test_a_study_is_about_the_machine_that_is_chosen(page, site):
    page.goto("/studies/new")
    expect(page.locator("#focus")).to_contain_text("A study of 4w-base")
    page.get_by_label("The machine to study").select_option("8w-plus")
    page.get_by_label("dataflow").uncheck()
    expect(page.locator("#focus")).to_contain_text("A study of 8w-plus")
    first = started(page, site)
    assert (first.options.about, [target.name for target in first.targets]) == ("8w-plus", ["4w", "4w-plus", "8w-plus"])
    page.go_back()
    assert started(page, site) == first


def test_a_target_is_shown_once_added_and_replaced_or_deleted_only_after_a_question(page, site):
    page.tolerated.append("status of 422")

    def add(clock):
        page.get_by_label("Its TOML").fill(f'name = "kit"\nextends = "ibex"\nclock_hz = "{clock}"')
        page.get_by_role("button", name="Add the target").click()

    page.goto("/targets")
    add("48 MHz")
    shown = page.locator("article", has_text="kit").first
    expect(shown.get_by_role("heading")).to_be_in_viewport()
    add("64 MHz")
    expect(page.locator("#error-toml")).to_contain_text("the target 'kit', with its timings")
    expect(shown).to_contain_text("48 MHz")
    page.get_by_role("button", name="Replace kit").click()
    expect(shown).to_contain_text("64 MHz")

    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    shown.get_by_role("button", name="Delete").click()
    assert "the target 'kit'" in questions[0]
    assert httpx.get(f"{site.address}/api/v1/targets/kit").is_success


def test_a_log_that_is_too_large_is_refused_at_its_field(page, tmp_path):
    with (tmp_path / "huge.log").open("wb") as file:
        file.truncate(MAX_LOG_BYTES + 1)
    page.goto("/boards")
    page.get_by_label("Log or CSV").set_input_files(tmp_path / "huge.log")
    page.get_by_role("button", name="Fit and add").click()
    expect(page.locator("#error-log")).to_contain_text("larger than 16 MiB")
    expect(page.get_by_label("Log or CSV")).to_be_focused()


def test_after_a_sign_out_in_another_tab_one_signs_in_and_finds_the_page_as_it_was(browser, tmp_path, explored):
    with Site(tmp_path, tokens=[TOKEN]) as site, strict_page(browser, site.address) as page:
        page.tolerated += ["status of 401", "Error Code 401"]
        other = page.context.new_page()

        def sign_in():
            page.get_by_label("Token").fill(TOKEN)
            page.keyboard.press("Enter")

        def sign_out_elsewhere():
            other.goto("/")
            other.get_by_role("button", name="Sign out").click()
            expect(other.get_by_label("Token")).to_be_visible()

        page.goto("/explorations/new")
        sign_in()
        page.get_by_label("Deadline").fill("5 s")
        expect(page).to_have_url(re.compile("deadline_ms=5"))
        sign_out_elsewhere()
        press_start(page)
        sign_in()
        expect(page.get_by_label("Deadline")).to_have_value("5 s")

        result = f"{site.address}/explorations/{store(site.service, *explored)}"
        page.goto(result)
        expect(page.locator(".effects")).to_be_visible()
        sign_out_elsewhere()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete").click()
        sign_in()
        expect(page.get_by_role("button", name="Delete")).to_be_visible()
        assert page.url == result
