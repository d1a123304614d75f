"""Every output says what the verdict says. The caveats are written out here, and not taken from a verdict."""

import csv
import html
import json
import re
import zipfile
from dataclasses import replace
from io import BytesIO, StringIO

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from cyclescout.app.api.application import create_app
from cyclescout.app.cli.main import app
from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.matrix import load_batch_results
from cyclescout.app.service.context import Service
from cyclescout.app.storage.batches import PlannedMember
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import JobRow
from cyclescout.explorer import Options, Sweep, explore, load_target, with_fields
from cyclescout.explorer.results import Alternative
from cyclescout.explorer.sweeps import SweepPlan
from cyclescout.export import export_c, zipped
from tests.support.retrying import retrying
from tests.support.site import add_batch, store, store_batch

AXES = {"rows": [4], "unroll": [4], "limb_bits": [32], "product": ["schoolbook"], "reduction": ["montgomery"]}
CAVEATS = {
    "over a limit": ("rsa", {"bits": 1024, "axes": AXES, "max_total_ms": 1}, "are over the limit of 1 ms"),
    "not deployable": ("rsa", {"bits": 1024, "axes": AXES}, "A 1024-bit RSA key is too weak"),
    "not counted": ("bulk", {"settings": {"primitive": "sha256"}}, "Not counted: padding"),
    "not tested": ("rsa", {"bits": 1024, "axes": AXES, "verify": 0}, "this run did not check its estimates"),
    "varying time": (retrying, {}, "and its 99th percentile, which limits are held against"),
    "defaults": ("bulk", {"settings": {"primitive": "sha256"}}, "message_bytes=4096"),
    "timing": ("bulk", {"settings": {"primitive": "sha256"}}, "timing is checked against its RTL"),
}


def explored(workload, options, target="ibex"):
    calibrations = []
    return explore(
        workload, target, Options(**{"verify": 1} | options), on_calibration=calibrations.append
    ), calibrations


def printed(*arguments, columns=80):
    ran = CliRunner().invoke(app, arguments, catch_exceptions=False, env={"COLUMNS": str(columns)})
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def as_read(text):
    """Without the escapes of HTML and Markdown, and the terminal's folding."""
    return " ".join(html.unescape(re.sub(r"\\(?=\W|_)", "", text)).split())


@pytest.mark.parametrize(("workload", "options", "caveat"), CAVEATS.values(), ids=CAVEATS)
def test_a_caveat_stands_in_every_output(workload, options, caveat, monkeypatch):
    workload = workload(monkeypatch) if callable(workload) else workload
    service, (result, calibrations) = Service(), explored(workload, options)
    stored = store(service, result, calibrations)
    batch = store_batch(service, "one", [({"target": "ibex"}, result)])
    client = TestClient(create_app(service), base_url="http://localhost")
    addresses = ["/", f"/explorations/{stored}", f"/compare?a={stored}&b={stored}", f"/api/v1/explorations/{stored}"]
    addresses += [f"/api/v1/explorations/{stored}/report?format={name}" for name in ("html", "md", "csv", "json")]
    addresses += [f"/batches/{batch}", f"/api/v1/batches/{batch}"]
    addresses += [f"/api/v1/batches/{batch}/report?format={name}" for name in ("html", "md", "csv", "json")]
    outputs = {address: client.get(address).text for address in addresses}
    outputs |= {"show": printed("show", stored), "show --json": printed("show", stored, "--json")}
    bundle = export_c(result, allow_undeployable=True, allow_over_limits=True)
    with zipfile.ZipFile(BytesIO(zipped(bundle, "c"))) as archive:
        outputs |= {name: archive.read(f"c/{name}").decode() for name in ("README.md", "manifest.json")}
    assert next(iter(json.loads(outputs["show --json"]))) == "verdict"
    assert [name for name, text in outputs.items() if caveat not in as_read(text)] == []


def test_a_batch_keeps_a_librarys_caveats_but_not_those_of_an_accelerator_that_it_does_not_show():
    service, (result, calibrations) = Service(), explored(*CAVEATS["timing"][:2])
    others = [Alternative(kind, kind, "1", None, (), notes=(f"Of the {kind}.",)) for kind in ("library", "accelerator")]
    store(service, result, calibrations)
    batch = store_batch(service, "one", [({"target": "ibex"}, replace(result, alternatives=tuple(others)))])
    with service.reading() as session:
        caveats = batch_verdict(load_batch_results(session, batch_id=batch)).caveats
    assert [caveat for caveat in caveats if caveat.startswith("Of the")] == ["Of the library."]


def test_a_batch_of_one_has_its_members_headline_and_says_what_the_target_assumes():
    service, (result, calibrations) = Service(), explored(*CAVEATS["timing"][:2])
    target = result.provenance.target | {"assumed": {"flash.wait_states": {"best": 0, "worst": 2}}}
    on_chip = replace(result, provenance=replace(result.provenance, target=target))
    store(service, result, calibrations)
    batch = store_batch(service, "one", [({"target": "ibex"}, result)])
    with service.reading() as session:
        found = load_batch_results(session, batch_id=batch)
    verdict = batch_verdict(replace(found, results=dict.fromkeys(found.results, on_chip)))
    assert verdict.headline == result.verdict.headline
    assert "These fields of the target are assumed: flash.wait_states." in verdict.trust


def test_a_run_that_fits_no_limit_is_no_success_in_any_list():
    service = Service()
    stored = store(service, *explored(*CAVEATS["over a limit"][:2]))
    client = TestClient(create_app(service), base_url="http://localhost")
    for text in (client.get("/").text, printed("list", columns=200)):
        assert re.search("over.limits", text)
        assert "succeeded" not in text
    first, *_ = csv.DictReader(StringIO(client.get(f"/api/v1/explorations/{stored}/report?format=csv").text))
    assert first["standing"] == json.loads(printed("show", stored, "--json"))["verdict"]["standing"] == "over-limits"


@pytest.mark.parametrize(
    ("workload", "target", "key"), [("tls13-rsa", "cortex-m4", "2048 bits"), ("ssl-handset", "handset", "1024 bits")]
)
def test_the_terminal_answers_on_one_screen_with_the_rankings_a_flag_away(workload, target, key):
    screen = printed("explore", workload, "--target", target)
    assert len(screen.splitlines()) <= 30
    assert screen.startswith(f"{workload} on {target} takes ")
    assert key in as_read(screen)
    assert "(conventional)" not in screen
    assert "(conventional)" in printed("show", "latest", "--rankings")
    assert "(conventional)" in printed("show", "latest", "--top", "5")


def test_fifteen_stages_with_different_winners_fit_one_screen_and_the_costliest_are_named():
    result, calibrations = explored(*CAVEATS["timing"][:2])
    (stage,) = result.stages
    stages = tuple(
        replace(
            stage,
            rival_for=None,
            name=f"stage-{number}",
            winner=replace(stage.winner, config=f"row-{number}", simulated_cycles=number),
        )
        for number in range(1, 16)
    )
    screen = printed("show", store(Service(), replace(result, stages=stages), calibrations))
    assert len(screen.splitlines()) <= 30
    left_out = int(re.search(r"(\d+) other stages", screen)[1])
    assert re.findall(r"row-(\d+)", screen) == [str(number) for number in range(left_out + 1, 16)]


@pytest.mark.parametrize(
    ("succeeded", "claim"),
    [(3, "No winner changes"), (2, "nothing is known of the others"), (1, "does not show"), (0, "does not show")],
)
def test_a_sweep_claims_only_what_ran(succeeded, claim):
    service, sweep = Service(), Sweep(field="clock_hz", values=[10**6, 10**7, 10**8])
    targets = [with_fields(load_target("ibex"), {"clock_hz": clock_hz}) for clock_hz in sweep.values]
    runs = [explored(*CAVEATS["timing"][:2], target) for target in targets]
    store(service, *runs[0])
    made = runs[0][0].provenance
    spec = ExplorationSpec(workload=made.workload, target=made.target, options=made.options)
    members = [PlannedMember({sweep.title: step}, spec, None) for step in sweep.labels]
    with service.writing() as session:
        batch = add_batch(session, name="clocks", members=members, sweep=SweepPlan.of([sweep]))
        for job in session.query(JobRow).filter_by(batch_id=batch).all():
            job.status = "succeeded" if job.position < succeeded else "cancelled"
            if job.position < succeeded:
                StoredExploration.save(session, job_id=job.id, result=runs[job.position][0])
    with service.reading() as session:
        verdict = batch_verdict(load_batch_results(session, batch_id=batch))
    assert claim in verdict.answer[-1]
    assert (verdict.standing == "incomplete") == (succeeded < 3)
    for name in ("html", "md"):
        assert ("No winner changes" in printed("export", batch, "--format", name, "--output", "-")) == (succeeded == 3)
