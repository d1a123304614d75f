import csv
import json
import os
import pty
import signal
import subprocess

import pytest

EXPLORE = ("explore", "ssl-handset", "--target", "handset")
SIMULATE = ("simulate", "ssl-handset", "--target", "handset", "--stage", "verify-ca", "--config")

pytestmark = pytest.mark.usefixtures("exploration")


def test_an_exploration_is_stored_listed_shown_and_simulated_alike(cyclescout):
    explored = json.loads(cyclescout(*EXPLORE, "--json").stdout)
    assert (explored["status"], explored["workload"], explored["target"]) == ("succeeded", "ssl-handset", "handset")
    assert set(explored["timing"]) == {"calibrate_s", "trace_s", "price_s", "verify_s"}
    assert json.loads(cyclescout("show", explored["id"][:6], "--json").stdout) == explored
    assert [each["id"] for each in json.loads(cyclescout("list", "--json").stdout)] == [explored["id"]]

    winner = explored["stages"][0]["ranking"][0]
    assert json.loads(cyclescout(*SIMULATE, winner["config"], "--json").stdout)["cycles"] == winner["simulated_cycles"]
    breakdown = cyclescout("show", "latest", "--stage", "verify-ca", "--config", "1").stdout
    assert breakdown.startswith(winner["config"])
    assert "cs_rsa_blocks × 1" in breakdown


def test_the_answer_fits_a_terminal_and_says_what_its_figures_are(cyclescout, exploration):
    printed = cyclescout(*EXPLORE, "--rankings").stdout
    assert max(map(len, printed.splitlines())) <= 80
    assert "…" not in printed
    for stage in exploration.stages:
        assert f"Winner: {stage.winner.config}" in printed
        assert f"Saves {stage.saving_percent:.1f} % of the conventional cycles (simulated)" in printed
    assert all(f"{total:,}" in printed for total in (exploration.totals.fixed, exploration.totals.adaptive))


def test_the_catalogue(cyclescout):
    space = json.loads(cyclescout("space", "ssl-handset", "--json").stdout)
    assert space["count"] == len({each["config"] for each in space["configurations"]}) == 450
    wider = cyclescout("space", "ssl-handset", "--axis", "scan=left-to-right,right-to-left").stdout
    assert "900 configurations, 630 distinct programs" in wider
    assert "handset" in [each["name"] for each in json.loads(cyclescout("targets", "--json").stdout)]
    assert "encrypt-premaster" in cyclescout("workloads").stdout


def test_calibrate_shows_formulas_and_held_out_error(cyclescout):
    printed = cyclescout("calibrate", "--target", "handset", "--formulas").stdout
    assert "Held-out" in printed
    assert "cs_mp_addmul_1(n), own cycles" in printed


def test_a_users_text_is_not_read_as_markup(cyclescout, tmp_path):
    stage = 'name = "[bold]x[/red]"\nspace = "rsa-blocks"\noperation = "public"\ndata_text = "hi"'
    (tmp_path / "mine.toml").write_text(f'name = "[/] :smile:"\n[[stages]]\n{stage}')
    printed = cyclescout("explore", "mine.toml", "--target", "handset", "--verify", "0").stdout
    assert "[/] :smile: on handset" in printed
    assert "[bold]x[/red]" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("explore", "ssl-handst", "--target", "handset"), "Did you mean 'ssl-handset'? Valid: "),
        (("explore", "ssl-handset", "--target", "missing.toml"), "Cannot read missing.toml"),
        ((*EXPLORE, "--verify", "some"), "--verify takes a number"),
        ((*EXPLORE, "--seed", "-1"), "seed: expected greater than or equal to 0"),
        ((*EXPLORE, "--bits", "100000"), "8192"),
        ((*EXPLORE, "--axis", "cache=big"), "Valid: none, pre-me, intra-mm"),
        ((*SIMULATE, "algo9"), "Unknown configuration 'algo9'"),
        ((*SIMULATE, "algo1-b32-src-r32-preme", "--input", "abc"), "--input: expected two hexadecimal digits"),
        (("show", "0000"), "No exploration has the id '0000'"),
    ],
    ids=lambda value: value[-1] if isinstance(value, tuple) else "",
)
def test_bad_input_exits_with_2_and_names_the_cause(cyclescout, arguments, message):
    result = cyclescout(*arguments, "--json", status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_two_commands_at_once_on_a_new_database_both_store_their_result(cyclescout, command):
    arguments = [command, *EXPLORE, "--json", "--seed", str(int.from_bytes(os.urandom(4)))]
    started = [subprocess.Popen(arguments, stdout=subprocess.PIPE) for _ in range(2)]
    results = [json.loads(process.communicate()[0]) for process in started]
    assert results[0]["stages"] == results[1]["stages"]
    assert {each["id"] for each in json.loads(cyclescout("list", "--json").stdout)} == {each["id"] for each in results}


def test_ctrl_c_during_the_progress_bars_stores_nothing(cyclescout, command):
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    process = subprocess.Popen([command, *EXPLORE, "--verify", "all"], stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    while b"verify " not in shown:
        shown += os.read(screen, 4096)
    process.send_signal(signal.SIGINT)
    with pytest.raises(OSError, match="Input/output"):
        shown += b"".join(iter(lambda: os.read(screen, 4096), b""))
    os.close(screen)
    assert process.wait() in (1, 130)
    assert json.loads(cyclescout("list", "--json").stdout) == []


def test_reproduce_puts_our_figures_beside_the_papers(cyclescout, tmp_path, exploration):
    cyclescout("reproduce", "--output", "paper")

    def table(name):
        with (tmp_path / "paper" / f"{name}.csv").open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    totals = {row["assignment"]: row for row in table("table-3-totals")}
    assert (totals["adaptive"]["cycles"], totals["adaptive"]["paper_cycles"]) == (
        str(exploration.totals.adaptive),
        "98744420",
    )
    by_cost = sorted(table("figure-1a-cost-by-algorithm"), key=lambda row: int(row["total_simulated_cycles"]))
    assert (len(by_cost), by_cost[-1]["algorithm"]) == (5, "5")
    assert {int(row["radix"]) for row in table("figure-1b-cost-by-radix")} == {8, 16, 32, 64, 128, 256, 512}

    *grid, beyond = table("figure-3-mod-grid")
    assert (len(grid), beyond["dividend_bits"], beyond["held_out"]) == (256, "1024", "True")
    assert float(beyond["estimated_cycles"]) == pytest.approx(float(beyond["simulated_cycles"]), rel=0.1)
    assert float(beyond["paper_estimated_cycles"]) == pytest.approx(1385, abs=1)
    assert len(table("figure-3-mod-regions")) >= 2
    assert all(abs(float(row["error_percent"])) < 1 for row in table("figure-5-accuracy-and-time"))

    report = (tmp_path / "paper" / "report.html").read_text(encoding="utf-8")
    assert all(f"<b>Figure {number}:" in report for number in ("1(a)", "1(b)", 2, 3, 4, "5(a)", "5(b)"))
    assert by_cost[-1]["decrypt_simulated_cycles"] in report
