"""The top of a result, and a sweep's chart."""

import re
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest

from cyclescout.app.reports.charts.batches import sweep_charts
from cyclescout.app.reports.charts.messages import length_charts
from cyclescout.app.reports.matrix import Matrix
from cyclescout.app.reports.messages import message_tables
from cyclescout.app.reports.overview import stage_names
from cyclescout.explorer import Options, Sweep, Workload, explore, load_workload
from cyclescout.explorer.results import LengthCost, SharedChoice
from cyclescout.explorer.sweeps.curves import SweepPlan, SweptRun, summarise
from tests.support.site import store

AXES = {"rows": [4], "unroll": [4], "limb_bits": [32], "product": ["schoolbook"], "reduction": ["montgomery"]}


def page_and_reports(stored, workload, target, **options):
    calibrations = []
    result = explore(workload, target, Options(**options), on_calibration=calibrations.append)
    key = store(stored.service, result, calibrations)
    answers = {name: stored.report("explorations", key, name) for name in ("html", "md")}
    answers["page"] = stored.client.get(f"/explorations/{key}")
    return result, {name: unescape(answer.text) for name, answer in answers.items()}


@pytest.mark.parametrize(
    ("names", "title"),
    [
        ("v-1 v-2 v-3 sign", "v-1 to 3 and sign"),
        ("v-1 v-2", "v-1 and v-2"),
        ("v-1 v-2 v-4", "v-1, v-2 and v-4"),
        ("a b c", "a, b and c"),
    ],
)
def test_only_an_unbroken_run_of_copies_is_shortened(names, title):
    assert stage_names(names.split()) == title


def test_ten_stages_have_one_bar_and_two_cards_without_what_does_not_apply(stored):
    options = {"bits": 1024, "axes": AXES, "verify": 0, "settings": {"chain_length": 8}}
    result, outputs = page_and_reports(stored, "tls13-rsa", "ibex", **options)
    assert all("verify-certificate-1 to 8 and verify-server" in text for text in outputs.values())
    for text in outputs["page"], outputs["html"]:
        shares = re.findall(r'--share: ([0-9.]+)" title="([a-z0-9-]+):', text)
        expected = {stage.name: stage.winner.cycles / result.totals.adaptive for stage in result.stages}
        assert {name: float(share) for share, name in shares} == pytest.approx(expected, abs=1e-4)
        signing, verifying = re.findall('(?s)<article class="card winner">.*?</article>', text)
        assert "CRT" in signing
        assert not re.search("CRT|blinded|checked", verifying)
        assert "<b>Fixed</b>" not in text


def test_rivals_stand_with_their_like_and_only_the_best_are_exported(stored):
    jobs = {"AEAD": ["aes-gcm", "chacha20-poly1305"], "hash": ["md5", "sha256"]}
    table = load_workload("bulk").model_dump(exclude_none=True)
    stages = [stage for stage in table["stages"] if any(stage["name"] in names for names in jobs.values())]
    workload = Workload.model_validate(table | {"rivals": jobs, "stages": stages})
    _, outputs = page_and_reports(stored, workload, "ibex", verify=1)
    for text in outputs["page"], outputs["html"]:
        tables = re.findall('(?s)<table class="contest">.*?</table>', text)
        ranked = [re.findall("<b>(.*?)</b>", table) for table in tables]
        assert ranked == [["chacha20-poly1305", "aes-gcm"], ["sha256", "md5"]]
        assert "Where the time goes" not in text
    assert re.search(r"Hash .*\n.*\n\| sha256 .*\n\| md5 \(not deployable\)", outputs["md"])
    export_form = re.search('(?s)<form class="popup".*?</form>', outputs["page"])[0]
    assert re.findall('name="stage" value="(.*?)"', export_form) == ["chacha20-poly1305", "sha256"]


def test_where_no_model_applies_nothing_is_called_an_estimate_and_rows_without_a_figure_are_counted(stored):
    result, _ = page_and_reports(stored, "bulk", "dataflow", settings={"primitive": "rc6", "mode": "ecb"})
    stage = replace(result.stages[0], unsimulated_count=7)
    key = store(stored.service, replace(result, stages=(stage,)))
    for text in stored.client.get(f"/explorations/{key}").text, stored.report("explorations", key, "md").text:
        assert "only a simulation gives on this machine: 7." in text
        assert not re.search("[Aa]n estimated [0-9.]+×", text)
    row = stored.client.get(f"/explorations/{key}/configuration", params={"stage": "rc6", "config": "1"})
    assert "cannot be shared out among its routines" in row.text


def test_a_time_that_varies_has_its_percentile_and_the_choices_that_stages_share_are_ranked(stored, exploration):
    first = exploration.stages[0]
    varying = replace(first, winner=replace(first.winner, simulated_p99_cycles=21_400_000))
    ways = (("quick", 214_000, True), ("large", 107_000, False))
    choices = tuple(SharedChoice({"suite": name}, cycles, "simulated", fits, True) for name, cycles, fits in ways)
    key = store(stored.service, replace(exploration, stages=(varying,), shared_choices=choices))
    for response in stored.client.get(f"/explorations/{key}"), stored.report("explorations", key, "html"):
        text = " ".join(re.sub("<[^>]*>", " ", response.text.partition("<main")[2].partition("</main")[0]).split())
        assert "99 runs of 100 take at most 100.0 ms" in text
        assert "quick best 1.00 ms 1.00× simulated large over limits 0.500 ms 0.50×" in text
    assert "| large (over limits) | 0.500 ms | simulated |" in stored.report("explorations", key, "md").text


@pytest.mark.parametrize(("percent", "is_shown"), [(5, False), (50, True)])
def test_costs_by_length_are_shown_only_where_the_data_takes_much_of_the_time(exploration, percent, is_shown):
    first = exploration.stages[0]
    hashing, signing = (
        replace(first, winner=replace(first.winner, simulated_cycles=share)) for share in (percent, 100 - percent)
    )
    result = replace(exploration, stages=(replace(hashing, by_length=(LengthCost(64, 0, 0, 4000),)), signing))
    assert bool(length_charts(result)) == bool(message_tables(result, result.stages)) == is_shown


def test_a_sweeps_curves_are_named_and_stand_at_their_values():
    sweep, chips = Sweep(field="flash.wait_states", values=[1, 2, 16]), ("slow", "fast")
    runs = [
        SweptRun(
            f"{chip}{step}", {"target": chip, sweep.title: step}, 1, "estimated", step / 2, {"sign": str(step > 2)}
        )
        for chip in chips
        for step in sweep.values
    ]
    members = [SimpleNamespace(id=run.id, winners=[SimpleNamespace(stage="", config="")]) for run in runs]
    dimensions = {"target": chips, sweep.title: sweep.values}
    batch = SimpleNamespace(dimensions=dimensions, members=members, sweep=summarise(SweepPlan.of([sweep]), runs))
    (chart,) = sweep_charts(Matrix(batch))
    assert not chart.x.labels
    assert {series.name: [point.x for point in series.points] for series in chart.series} == {
        "target slow": [1, 2, 16],
        "target fast": [1, 2, 16],
        "A winner changes": [16, 16],
    }
