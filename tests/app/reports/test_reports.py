import csv
import json
import re
import shlex
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from io import StringIO

import jsonschema
import pytest
from markdown_it import MarkdownIt

from cyclescout.app.reports import repeat
from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.storage.explorations import load_exploration
from cyclescout.explorer import Options, explore
from cyclescout.native.toolchain.cross import find_gcc
from tests.support.packages import require
from tests.support.site import FORMULA, PIPE, SCRIPT, enlarged, store, store_batch

TWO_MEGABYTES = 2_000_000


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def table_of(response):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(StringIO(response.content.decode("utf-8-sig"), newline="")))


def rendered(response):
    return MarkdownIt("commonmark", {"html": True}).enable("table").render(response.text)


def test_csv_has_every_row_with_plain_numbers(stored, exploration):
    lines = table_of(stored.report("explorations", stored.paper, "csv"))
    rows = [(stage.name, row) for stage in exploration.stages for row in stage.ranking]
    assert len(lines) == len(rows) == 1350
    for line, (stage, row) in zip(lines, rows, strict=True):
        assert (line["stage"], line["config"], line["basis"]) == (stage, row.config, row.basis)
        assert (int(line["estimated_cycles"]), line["crt"]) == (row.estimated_cycles, row.parameters["crt"])
        assert line["simulated_cycles"] == str(row.simulated_cycles or "")
        assert float(line["estimated_time_ms"]) == pytest.approx(row.cycles / 214_000, abs=1e-6)


def test_csv_keeps_names_as_text_and_adds_a_conventional_row_that_was_not_ranked(stored):
    lines = table_of(stored.report("explorations", stored.odd, "csv"))
    assert {(line["workload"], line["target"], line["stage"]) for line in lines} == {(SCRIPT, f"'{FORMULA}", PIPE)}
    assert (lines[-1]["conventional"], lines[-1]["rank"]) == ("true", "")


def test_a_batchs_csv_has_each_winner_and_each_failure(stored, exploration):
    lines = table_of(stored.report("batches", stored.batch, "csv"))
    assert [line["config"] for line in lines[:3]] == [stage.winner.config for stage in exploration.stages]
    assert int(lines[0]["total_cycles"]) == exploration.totals.adaptive
    assert [(line["target"], line["status"], line["error"]) for line in lines[3:]] == [
        (f"'{FORMULA}", "succeeded", ""),
        (PIPE, "failed", SCRIPT),
    ]


@pytest.mark.parametrize("name", ["md", "html"])
def test_a_report_gives_the_winners_their_warnings_and_the_command(stored, exploration, name):
    response = stored.report("explorations", stored.paper, name)
    text = "".join(Parsed(rendered(response) if name == "md" else response.text).texts)
    assert f"{exploration.totals.adaptive:,}" in text
    assert f"{exploration.accuracy.worst_error_percent:.3f} % at worst" in text
    assert "cyclescout explore ssl-handset --target handset" in text
    for stage in exploration.stages:
        assert f"{stage.winner.simulated_cycles:,}" in text
        assert stage.ranking[2].config in text
        assert all(warning in text for warning in stage.winner.warnings)


@pytest.mark.parametrize("subject", [("explorations", "odd"), ("batches", "batch")])
def test_names_stay_text_in_markdown_and_html(stored, subject):
    collection, subject_id = subject[0], getattr(stored, subject[1])
    markdown = rendered(stored.report(collection, subject_id, "md"))
    for parsed in Parsed(markdown), Parsed(stored.report(collection, subject_id, "html").text):
        assert not {"img", "a"} & set(parsed.tags)
        assert not any(text.startswith("alert") for text in parsed.texts)
        assert all(any(name in text for text in parsed.texts) for name in (SCRIPT, FORMULA, PIPE))
    assert collection == "explorations" or f">{PIPE}</td>" in markdown


@pytest.mark.parametrize("name", FORMATS)
def test_a_files_name_is_safe_whatever_it_is_named_after(stored, name):
    for collection, subject_id in ("explorations", stored.odd), ("batches", stored.batch):
        header = stored.report(collection, subject_id, name).headers["content-disposition"]
        assert re.fullmatch(rf'attachment; filename="script[a-z0-9-]+-{subject_id}\.{name}"', header)


def test_json_follows_its_schema_and_is_what_the_api_gives(stored):
    schema = stored.client.get("/api/v1/reports/schema").json()
    validator = jsonschema.Draft202012Validator(schema)
    exploration = stored.report("explorations", stored.odd, "json").json()
    batch = stored.report("batches", stored.batch, "json").json()
    for report in exploration, batch:
        validator.validate(report)
        assert not validator.is_valid(report | {"schema_version": 2})
    assert exploration == {"schema_version": 1, **stored.client.get(f"/api/v1/explorations/{stored.odd}").json()}
    assert stored.client.get(f"/api/v1/batches/{stored.batch}").json().items() <= batch.items()
    assert len(batch["results"]) == 2


@pytest.mark.parametrize("name", ["md", "html"])
def test_a_report_says_when_nothing_fits_and_counts_against_today(stored, name):
    axes = {"algorithm": [2], "block_bits": [512]}
    options = Options(verify=0, axes=axes, max_ram_bytes=100, today={"client-sign": {"cycles": 10**8}})
    result = explore("ssl-handset", "handset", options)
    text = unescape(stored.report("explorations", store(stored.service, result), name).text)
    assert "Nothing fits the limits" in text
    assert result.footprint.broken_limits[0] in text
    assert f"Saves {100 - result.stages[1].winner.cycles / 10**6:.1f} % on today's 100,000,000 cycles" in text
    assert "did not check its estimates" in text


@pytest.mark.parametrize("name", ["md", "html"])
def test_a_winner_that_must_not_be_shipped_comes_with_the_best_row_that_may(stored, exploration, name):
    stage = exploration.stages[0]
    safe = replace(stage.ranking[40], deployable=True, config="the-safe-row")
    result = replace(exploration, stages=(replace(stage, ranking=(*stage.ranking[:40], safe)),))
    text = stored.report("explorations", store(stored.service, result), name).text
    assert re.search(r"best deployable.{0,200}the-safe-row", text)


def test_a_batch_marks_the_member_in_which_nothing_fits_and_keeps_a_sweep_apart_from_an_axis(stored, exploration):
    over = replace(exploration, footprint=replace(exploration.footprint, fits=False))
    batch = store_batch(stored.service, "limits", [({"cache": "large"}, exploration), ({"cache": "small"}, over)])
    lines = table_of(stored.report("batches", batch, "csv"))
    assert {(line["cache"], line["fits"]) for line in lines} == {("large", "true"), ("small", "false")}
    assert lines[0]["winner_cache"] == exploration.stages[0].winner.parameters["cache"]
    assert stored.report("batches", batch, "md").text.count("which break a limit") == 1
    assert stored.report("batches", batch, "html").text.count(">breaks a limit<") == 1


def test_html_stays_under_two_megabytes_however_large_the_result(stored, exploration):
    with stored.service.reading() as session:
        subject = load_exploration(session, exploration_id=stored.paper)
    for row_count, stage_count in (10_000, 2), (1_000, 32):
        large = replace(subject, result=enlarged(exploration, row_count, stage_count))
        assert len(FORMATS["html"].report(large).content) < TWO_MEGABYTES


def test_html_of_the_largest_batch_stays_under_two_megabytes(stored):
    with stored.service.reading() as session:
        result = load_exploration(session, exploration_id=stored.odd, call_graphs=True).result
    members = [({"seed": seed // 2, "bits": 1024 + seed % 2}, result) for seed in range(1000)]
    assert len(stored.report("batches", store_batch(stored.service, "large", members), "html").content) < TWO_MEGABYTES


def test_the_command_in_a_report_repeats_the_run(stored, cyclescout, tmp_path):
    with stored.service.reading() as session:
        first = load_exploration(session, exploration_id=stored.odd)
    recipe = repeat.recipe_of(first.result)
    for name, text in recipe.files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    again = json.loads(cyclescout(*shlex.split(recipe.command)[1:], "--json").stdout)
    assert all(again[key] == first.as_json()[key] for key in ("workload", "target", "seed", "stages", "totals"))


def test_the_command_names_the_users_gcc_and_no_other_compiler(exploration):
    def command(**changes):
        return repeat.recipe_of(replace(exploration, provenance=replace(exploration.provenance, **changes))).command

    gcc = find_gcc(require("gcc-riscv64-unknown-elf", "riscv64-unknown-elf-gcc")).version
    assert command(compiler=gcc) == command() + " --gcc riscv64-unknown-elf-gcc"
    assert command(compiler="GCC 13 on a board", compiler_flags=()) == command()


def test_the_api_names_what_is_wrong(stored):
    queued = stored.client.post("/api/v1/explorations", json={"workload": "ssl-handset", "target": "handset"}).json()
    for path, status, words in (
        (f"explorations/{stored.paper}/report?format=pdf", 422, "Valid: html, md, csv, json"),
        (f"explorations/{queued['id']}/report", 409, "its status is queued"),
        ("batches/abcd/report", 404, "No batch"),
    ):
        response = stored.client.get(f"/api/v1/{path}", headers={"Accept": "text/html"})
        assert (response.status_code, words in response.json()["detail"]) == (status, True)


def test_export_writes_what_the_api_gives(stored, cyclescout, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", stored.url)
    cyclescout("export", stored.paper[:6], "--format", "csv", "--output", "new folder/rows.txt")
    assert (tmp_path / "new folder/rows.txt").read_bytes() == stored.report("explorations", stored.paper, "csv").content
    cyclescout("export", stored.batch, "--output", "batch.MD")
    assert (tmp_path / "batch.MD").read_bytes() == stored.report("batches", stored.batch, "md").content
    assert f"ssl-handset-handset-{stored.paper}.html" in cyclescout("export", stored.paper).stdout
    written = json.loads(cyclescout("export", stored.odd, "--output", "odd.md", "--json").stdout)
    assert written == {"path": "odd.md", "id": stored.odd}
    assert json.loads(cyclescout("export", stored.odd, "--format", "json", "--output", "-").stdout)["seed"] == 7


def test_export_refuses_bad_input_and_leaves_the_file_alone(stored, cyclescout, tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", stored.url)
    (tmp_path / "old.html").write_text("old")
    assert (
        "Unknown format" in cyclescout("export", stored.paper, "--format", "x", "--output", "old.html", status=2).stderr
    )
    assert "No exploration" in cyclescout("export", "nothing", "--output", "old.html", status=2).stderr
    assert "extension" in cyclescout("export", stored.paper, "--output", "review.pdf", status=2).stderr
    assert (tmp_path / "old.html").read_text() == "old"
