import codecs
import re

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import BoardFacts, Options, explore, import_logs
from cyclescout.explorer.platforms.boards.schema import load_target_or_board
from tests.support.boards import SMALL_BITS, simulated_log

FACTS = BoardFacts(name="board", clock_hz=50_000_000, energy_pj_per_cycle=200)
SMALL = Options(bits=SMALL_BITS, verify=0)


def imported(*texts):
    logs = {f"log {number}": text.encode() if isinstance(text, str) else text for number, text in enumerate(texts)}
    return import_logs(logs, FACTS)


def each_line(change):
    return lambda log: "".join(change(line) + "\n" for line in log.splitlines())


def each_cycles(change):
    return lambda log: re.sub(r",(\d+),ok", lambda found: f",{change(int(found[1]))},ok", log)


@pytest.fixture(scope="module")
def report():
    return imported(simulated_log())


def test_a_board_ranks_as_the_simulator_does_and_says_what_it_cannot_know(report, handset):
    measured, simulated = (
        explore("ssl-handset", report.board, Options(bits=SMALL_BITS)),
        explore("ssl-handset", handset, SMALL),
    )
    assert report.warnings == ()
    assert (measured.calibration_basis, simulated.calibration_basis) == ("measured", "simulated")
    assert (measured.totals_basis, measured.accuracy, measured.provenance.compiler) == ("estimated", None, "Test C 1.0")
    assert 0 < measured.bench_accuracy.worst_error_percent < 1
    for own, other in zip(measured.stages, simulated.stages, strict=True):
        expected = {row.config: row for row in other.ranking}
        for row in own.ranking:
            assert row.estimated_cycles == pytest.approx(expected[row.config].estimated_cycles, rel=0.01)
            assert (row.simulated_cycles, row.measured_cycles, row.ram_bytes, row.code_bytes) == (None,) * 4
            assert row.workspace_bytes == expected[row.config].workspace_bytes < expected[row.config].ram_bytes
        assert own.winner.estimated_time_ms == pytest.approx(own.winner.cycles / 50_000)
        assert own.winner.estimated_energy_uj == pytest.approx(own.winner.cycles / 5000)
        assert other.winner.estimated_energy_uj is None


SAVED = {
    "Windows": lambda log: codecs.BOM_UTF8 + log.replace("\n", "\r\n").encode(),
    "UTF-16 with tabs": lambda log: log.replace(",", "\t").encode("utf-16"),
    "semicolons": lambda log: log.replace(",", ";"),
    "capitals": str.upper,
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "thousands": each_cycles(lambda cycles: f'"{cycles:,}"'),
    "German decimals": lambda log: (
        each_cycles(lambda cycles: f"{cycles}#00")(log).replace(",", ";").replace("#00", ",00")
    ),
    "scientific": each_cycles(lambda cycles: f"{cycles:.9E}"),
    "other columns": each_line(lambda line: ",".join(["note", *reversed(line.split(","))])),
    "console": each_line(lambda line: f"\x1b[0;32m[2024-05-01 12:00:01,250] I (31) bench: {line}\x1b[0m\r"),
    "boot noise": lambda log: b"\xfe\x80rst:0x1 (POWERON)\r\n\0\0" + log.encode() + b"\xff> ",
    "no header": lambda log: log.split("result\n")[1],
    "shuffled": lambda log: "\n".join(sorted(log.splitlines())),
    "run again and cut short": lambda log: log + log[: len(log) // 3].rpartition("\n")[0],
    "wrapped and signed": each_cycles(lambda cycles: cycles - 2**32 if cycles % 5 == 0 else cycles),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_log_as_people_save_it_gives_the_same_readings(report, way):
    again = imported(SAVED[way](simulated_log()))
    assert (again.board.readings, again.warnings) == (report.board.readings, ())


def test_parts_of_a_log_are_joined(report):
    lines = simulated_log().splitlines(keepends=True)
    assert imported("".join(lines[:900]), "".join(lines[900:])).board == report.board


def test_spoilt_readings_are_named_and_do_not_move_the_estimates(report):
    lines = simulated_log().splitlines()

    def spoil(routine, nth, change):
        place = [place for place, line in enumerate(lines) if f",{routine}," in line][nth]
        lines[place] = change(lines[place])
        return place + 1

    spoil("cs_mp_addmul_1", 12, each_cycles(lambda cycles: cycles + 5000))
    spoil("cs_mp_addmul_4", 12, each_cycles(lambda cycles: cycles // 10))
    spoil("cs_modmul_separate", 2, each_cycles(lambda cycles: cycles * 2))
    cut = spoil("cs_mp_add", 3, lambda line: line[:-4])
    spoilt = imported("\n".join(lines))

    bench = spoilt.benches[0]
    assert [each.routine for each in bench.outliers] == ["cs_modmul_separate", "cs_mp_addmul_1", "cs_mp_addmul_4"]
    assert bench.missing_calls == {"cs_mp_add": 1}
    assert f"left out: {cut}." in spoilt.warnings[0]
    assert "cs_mp_addmul_1(n = " in spoilt.warnings[2]
    for check, clean in zip(bench.checks, report.benches[0].checks, strict=True):
        assert check.estimated_cycles == pytest.approx(clean.estimated_cycles, rel=0.002)


BAD = {
    r"missing from the log .*: cs_mp_add, cs_mp_sub\.": lambda log: re.sub(r".*,cs_mp_(add|sub),.*\n", "", log),
    r"cs_rsa_plain, .* to `# done`": lambda log: log[: len(log) // 2],
    "other library source": lambda log: re.sub(r":[0-9a-f]{6}:", ":abcdef:", log),
    "times other calls": lambda log: re.sub(r":[0-9a-f]{6},", ":abcdef,", log),
    "Unknown space 'rsa-bricks'": lambda log: log.replace("rsa-blocks", "rsa-bricks"),
    "must count up": each_cycles(lambda cycles: 2**32 - cycles),
    "no readings of a bench": lambda log: "routine,cycles\ncs_mp_add,12\n",
    "lacks a column or a whole number": each_cycles(lambda cycles: "1.23E+06"),
    "larger than the limit": lambda log: " " * (17 << 20),
}


@pytest.mark.parametrize("message", BAD)
def test_a_log_that_cannot_be_trusted_is_refused_with_the_cause(message):
    with pytest.raises(InputError, match=message):
        imported(BAD[message](simulated_log()))


def test_keys_longer_than_the_bench_covered_are_refused(report):
    with pytest.raises(InputError, match=r"measured for 512-bit keys.*never extrapolated.*--bits 1024"):
        explore("ssl-handset", report.board)


def test_a_board_survives_its_file(report, tmp_path):
    (tmp_path / "board.toml").write_text(report.board.as_toml())
    assert load_target_or_board(tmp_path / "board.toml") == report.board
