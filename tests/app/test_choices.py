"""Schemes side by side, and batches over settings: by command, by API, on the page and in reports."""

import csv
import json
from io import StringIO

import httpx
import pytest

from cyclescout.app.service.matrix import expand
from cyclescout.app.service.requests import BatchRequest
from cyclescout.app.storage.database import Database
from cyclescout.common.errors import InputError
from tests.support.commands import run_command
from tests.support.service import Client
from tests.support.site import Site

SMALL_BOOT = {"choice": "signature", "target": "cortex-m4", "settings": {"image_bytes": 4096}, "verify": 0}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("choices"), workers=1) as site, Client(site.address) as site.api:
        yield site


@pytest.fixture(scope="module")
def chosen(site):
    """The path of a batch of two signatures, of which the slower misses a deadline."""
    asked = SMALL_BOOT | {"schemes": ["lms", "P256"], "deadline_ms": 30}
    path = site.api.submit(asked, "/choices")
    site.api.finished(path)
    return path


def test_the_schemes_stand_side_by_side_with_those_over_a_limit_marked_and_last(site, chosen):
    batch = site.api.read(chosen)
    assert batch["dimensions"]["signature"] == ["lms", "p256"]
    curve, tree = batch["schemes"]
    assert (curve["title"], curve["fits"], curve["is_post_quantum"]) == ("ECDSA P-256", True, False)
    assert (tree["value"], tree["fits"], tree["sizes"]) == ("lms", False, {"key": 60, "signature": 1456})
    assert "over the deadline of 30 ms" in tree["broken_limits"][0]
    result = site.api.read(f"/explorations/{curve['exploration_id']}")
    hashing, verifying = (stage["winner"]["estimated_time_ms"] for stage in result["stages"])
    assert (curve["time_ms"], curve["scheme_ms"]) == pytest.approx((hashing + verifying, verifying))
    assert (curve["ram_bytes"], curve["code_bytes"]) == (
        result["footprint"]["shipped_ram_bytes"],
        result["footprint"]["shipped_code_bytes"],
    )


def test_the_verdict_opens_with_the_scheme_to_take_and_says_what_all_were_asked(site, chosen):
    verdict = site.api.read(chosen)["verdict"]
    assert verdict["headline"].startswith("The best signature is ECDSA P-256: secure-boot on cortex-m4 takes ")
    assert verdict["headline"].endswith("It fits the limits. In 1 of 2 explorations, nothing fits the limits.")
    assert verdict["standing"] == "deployable"
    assert "image_bytes=4096" in verdict["asked"][0]
    assert "signature=" not in verdict["asked"][0]
    assert verdict["headline"] in httpx.get(site.address).text


def test_the_page_and_every_report_have_the_comparison(site, chosen):
    reports = {name: site.api.get(f"{chosen}/report", params={"format": name}).text for name in ("html", "md", "csv")}
    for text in (httpx.get(f"{site.address}{chosen}").text, reports["html"], reports["md"]):
        assert all(
            words in text for words in ("Which signature?", "ECDSA P-256", "post-quantum", "1,456", "over limits")
        )
    lines = [line for line in csv.DictReader(StringIO(reports["csv"])) if line["signature_scheme"]]
    assert [(line["signature_bytes"], line["fits"]) for line in lines] == [("1456", "false"), ("72", "true")]
    assert site.api.read(f"{chosen}/report", format="json")["schemes"] == site.api.read(chosen)["schemes"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"choice": "cipher"}, "Unknown choice 'cipher'"),
        ({"choice": "group", "workload": "secure-boot"}, "secure-boot has no choice of group. Try tls13"),
        ({"schemes": ["dsa"]}, "Unknown value of signature 'dsa'"),
        ({"settings": {"signature": "rsa"}}, "signature is what is to be chosen"),
        ({"workload": "tls13", "settings": {"resumed": True}}, "leave tls13 no choice of signature"),
    ],
)
def test_a_question_that_has_no_answer_is_refused(site, changes, message):
    response = site.api.post("/choices", json=SMALL_BOOT | changes)
    assert response.status_code == 422
    assert message in response.text


def test_the_form_queues_every_group_that_the_family_declares(tmp_path):
    with Site(tmp_path) as site, Client(site.address) as api:
        assert [choice["setting"] for choice in api.read("/choices")] == ["signature", "group"]
        assert "5 <small>schemes" in httpx.get(f"{site.address}/choose?choice=group").text
        fields = {"choice": "group", "workload": "tls13", "target": "cortex-m4", "max_ram_bytes": "8K"}
        batch = api.read(httpx.post(f"{site.address}/choose", data=fields).headers["location"])
        assert batch["dimensions"]["group"] == ["x25519", "p256", "p384", "x25519mlkem768", "ffdhe2048"]
        assert "RAM ≤ 8,192 bytes" in batch["name"]


def test_choose_prints_each_scheme_and_marks_the_one_over_the_limit(tmp_path):
    words = "cyclescout choose signature --target cortex-m4 --schemes p256,lms --set image_bytes=4K --deadline-ms 30"
    done = run_command(words.split(), tmp_path)
    assert done.returncode == 0, done.stderr
    assert "ECDSA P-256: 128 bits (" in done.stdout
    assert "LMS (h = 10, w = 8): 256 bits, post-quantum, OVER LIMITS" in done.stdout


def test_choose_ranks_with_the_options_of_explore(tmp_path):
    words = "cyclescout choose signature --target cortex-m4 --schemes p256,lms --set image_bytes=4K --json"
    done = run_command([*words.split(), "--seed", "5", "--verify", "1", "--include-unsafe"], tmp_path)
    schemes = json.loads(done.stdout)["schemes"]
    assert len(schemes) == 2
    for scheme in schemes:
        shown = run_command(["cyclescout", "show", scheme["exploration_id"], "--json"], tmp_path)
        options = json.loads(shown.stdout)["provenance"]["options"]
        assert (options["seed"], options["verify"], options["include_unsafe"]) == (5, 1, True)


def test_batch_takes_its_matrix_from_flags(tmp_path):
    words = "cyclescout batch --workload lms --target cortex-m4 --set winternitz=2,4 --set height=5 --seed 1 --json"
    members = json.loads(run_command(words.split(), tmp_path).stdout)["members"]
    assert [(member["point"]["winternitz"], member["status"]) for member in members] == [
        ("2", "succeeded"),
        ("4", "succeeded"),
    ]
    assert members[0]["adaptive_cycles"] < members[1]["adaptive_cycles"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--workload lms", "Give a batch file, or --workload and --target."),
        ("mine.toml --max-ram 8K", "--max-ram belongs in that file"),
        ("--workload lms --target ibex --set height=5,5", "'5' stands twice"),
        ("--workload lms --target ibex --set height=5,7", "no member can run with '7'"),
    ],
)
def test_flags_that_make_no_batch_are_refused(tmp_path, words, message):
    done = run_command(["cyclescout", "batch", *words.split()], tmp_path)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_a_size_goes_to_the_schemes_that_have_one_and_is_refused_if_none_has():
    def members(*signatures):
        table = {"workloads": ["secure-boot"], "targets": ["ibex"], "settings": {"signature": list(signatures)}}
        with Database().transaction() as session:
            return expand(session, request=BatchRequest(**table, bits=[3072]))

    assert [(member.spec.options.bits, member.error) for member in members("rsa", "p256")] == [
        (3072, None),
        (None, None),
    ]
    with pytest.raises(InputError, match="No stage of secure-boot uses the key size"):
        members("p256", "lms")
