import json

from tests.support.boards import SMALL_BITS, simulated_log


def test_a_bench_is_exported_imported_and_ranked_on(cyclescout, tmp_path):
    exported = json.loads(cyclescout("bench", "export", "bench", "--bits", SMALL_BITS, "--json").stdout)
    assert exported["bench"] in (tmp_path / "bench" / "cs_bench_plan.h").read_text()
    assert "not an empty folder" in cyclescout("bench", "export", "bench", status=2).stderr

    (tmp_path / "console.log").write_text(simulated_log())
    importing = ("bench", "import", "console.log", "--name", "kit", "--clock-hz", 10**8, "--energy-pj-per-cycle", 50)
    assert "measured calls" in cyclescout(*importing).stdout
    (tmp_path / "hash.log").write_text(simulated_log("sha256", 0))
    adding = ("bench", "import", "hash.log", "--name", "kit", "--clock-hz", "100MHz")
    benches = json.loads(cyclescout(*adding, "--json").stdout)["benches"]
    assert [bench["space"] for bench in benches] == ["rsa-blocks", "sha256"]
    assert "would lose its energy figure of 50 pJ" in cyclescout(*adding, "--energy-pj-per-cycle", 9, status=2).stderr
    assert "lose the board 'kit'" in cyclescout(*adding, "--name", "b", "--output", "kit.toml", status=2).stderr

    printed = " ".join(
        cyclescout("explore", "ssl-handset", "--target", "kit.toml", "--bits", SMALL_BITS).stdout.split()
    )
    for words in ("measured on the board", "nothing is simulated", "unknown", "µJ"):
        assert words in printed
    row = ("--stage", "verify-ca", "--config", "b")
    assert "is a board" in cyclescout("simulate", "ssl-handset", "--target", "kit.toml", *row, status=2).stderr
    again = ("bench", "export", "again", "--parameter-set", f"rsa-{SMALL_BITS}", "--board", "kit.toml")
    assert "nothing is left to run" in cyclescout(*again, status=2).stderr
