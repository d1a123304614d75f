import json

from tests.support.boards import SMALL_BITS, simulated_log


def test_a_bench_is_exported_imported_and_ranked_on(cyclescout, tmp_path):
    exported = json.loads(cyclescout("bench", "export", "bench", "--bits", SMALL_BITS, "--json").stdout)
    assert exported["bench"] in (tmp_path / "bench" / "cs_bench_plan.h").read_text()
    assert "not an empty folder" in cyclescout("bench", "export", "bench", status=2).stderr

    (tmp_path / "console.log").write_text(simulated_log())
    importing = ("bench", "import", "console.log", "--name", "kit", "--clock-hz", 10**8, "--energy-pj-per-cycle", 50)
    assert "measured calls" in cyclescout(*importing).stdout
    assert "kit.toml exists" in cyclescout(*importing, status=2).stderr

    printed = " ".join(
        cyclescout("explore", "ssl-handset", "--target", "kit.toml", "--bits", SMALL_BITS).stdout.split()
    )
    for words in ("models measured on the board", "nothing is simulated", "unknown", "µJ (estimated)"):
        assert words in printed
    refused = cyclescout("simulate", "ssl-handset", "--target", "kit.toml", "--stage", "a", "--config", "b", status=2)
    assert "is a board" in refused.stderr
