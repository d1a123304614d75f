import json

import pytest

from cyclescout.explorer import Options
from cyclescout.explorer.simulation import simulate
from cyclescout.explorer.workloads import load_workload
from cyclescout.explorer.workloads.stages import resolve_stages
from tests.support.exports import run

# The paper's RSA stands in for the handshake, since the suite has calibrated it already.
SMALL_SESSION = """
settings.session_bytes = { default = 3001 }

[[stages]]
name = "handshake"
space = "rsa-blocks"
operation = "public"
data_bits = 512

[[stages]]
name = "records"
space = "tls-records"
record_bytes = 1400
takes = { session_bytes = "session_bytes" }
"""


def stages_of(**settings):
    return [stage.name for stage in resolve_stages(load_workload("session"), Options(settings=settings))]


def test_a_session_has_the_stages_of_its_handshake_unless_it_is_resumed():
    for exchange in ("rsa", "dhe"):
        for role in ("client", "server"):
            handshake = resolve_stages(load_workload(f"tls12-{exchange}"), Options(settings={"role": role}))
            assert stages_of(key_exchange=exchange, role=role) == [*(stage.name for stage in handshake), "records"]
    assert stages_of(resumed=True) == ["records"]


def test_suites_are_ranked_and_the_crossover_is_where_the_simulator_finds_it(cyclescout, tmp_path):
    (path := tmp_path / "small.toml").write_text(SMALL_SESSION)
    result = json.loads(cyclescout("explore", path, "--target", "handset", "--json").stdout)
    handshake, records = result["stages"]

    deployable = {row["parameters"]["suite"]: row["deployable"] for row in records["ranking"]}
    assert deployable["aes128-gcm"]
    assert not deployable["rc4-md5"]
    assert result["accuracy"]["worst_error_percent"] < 1

    options = Options(settings={"session_bytes": records["crossover_bytes"]})
    at_crossover = simulate(path, "handset", "records", records["winner"]["config"], options)
    assert at_crossover.cycles == pytest.approx(handshake["winner"]["simulated_cycles"], rel=0.02)
    longest = records["by_length"][-1]
    assert min(longest["cipher_cycles"], longest["hash_cycles"]) > 5 * longest["data_bytes"]

    for kind in ("md", "html"):
        cyclescout("export", result["id"], "--format", kind, "--output", f"report.{kind}")
    for text in (cyclescout("show", result["id"]).stdout, (tmp_path / "report.md").read_text()):
        assert "The best row of each suite" in text
        assert "From an estimated" in text
    for title in ("Shares of a session", "Throughput", "Key set-up against length"):
        assert f"<b>{title}" in (tmp_path / "report.html").read_text()

    cyclescout("export", result["id"], "--format", "c", "--allow-undeployable", "--output", "c")
    assert "records: ok" in run("make", "test", folder=tmp_path / "c")
