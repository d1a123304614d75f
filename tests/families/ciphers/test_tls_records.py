import json

import pytest

from cyclescout.explorer import InputError, Options
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.single_runs.simulation import simulate
from cyclescout.explorer.workloads import load_workload
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.families.ciphers.symmetric.tls_suites import SUITES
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


def records_of(axes=None, bits=None, **settings):
    options = Options(settings=settings | {"resumed": not bits}, axes=axes or {}, bits=bits, include_unsafe=True)
    return list_candidates(load_workload("session"), options)[-1]


@pytest.mark.parametrize(
    ("exchange", "unregistered"),
    [("rsa", {"chacha20-poly1305"}), ("dhe", {"rc4-sha1", "rc4-md5"}), ("ecdhe", {"aes256-cbc-sha256", "rc4-md5"})],
)
def test_only_the_suites_that_tls_has_for_the_key_exchange_are_ranked(exchange, unregistered):
    records = records_of({"suite": list(SUITES)}, key_exchange=exchange)
    ranked = {row.parameters["suite"] for row in records.configurations}
    assert set(SUITES) - ranked == unregistered
    assert records.conventional in records.configurations
    with pytest.raises(
        InputError, match=f"TLS has no suite of .* with key_exchange={exchange}; it needs key_exchange="
    ):
        records_of({"suite": sorted(unregistered)}, key_exchange=exchange)


def test_an_obsolete_suite_is_ranked_only_if_it_is_named_and_is_not_deployable():
    ranked = {row.parameters["suite"] for row in records_of().configurations}
    assert ranked == {"aes128-gcm", "aes128-cbc-sha256", "aes256-cbc-sha256"}
    named = records_of({"suite": ["rc4-md5"]})
    assert all(any(found.prevents_deployment for found in named.concerns[row.config]) for row in named.configurations)


def test_the_records_follow_the_role_the_group_and_the_share_received():
    records = records_of(bits=3072, role="server", key_exchange="dhe", session_bytes=1000, received_percent=30)
    traffic = records.task.traffic(records.conventional)
    assert (traffic.handshake.is_server, len(traffic.handshake.secret)) == (True, 384)
    assert (len(traffic.data), sum(record.data_bytes for record in traffic.received)) == (700, 300)


def test_suites_are_ranked_and_the_crossover_is_where_the_simulator_finds_it(cyclescout, tmp_path):
    (path := tmp_path / "small.toml").write_text(SMALL_SESSION)
    result = json.loads(cyclescout("explore", path, "--target", "handset", "--json").stdout)
    handshake, records = result["stages"]

    assert records["winner"]["deployable"]
    assert result["accuracy"]["worst_error_percent"] < 1

    options = Options(settings={"session_bytes": records["crossover_bytes"]})
    at_crossover = simulate(path, "handset", "records", records["winner"]["config"], options)
    assert at_crossover.cycles == pytest.approx(handshake["winner"]["simulated_cycles"], rel=0.02)
    longest = records["by_length"][-1]
    assert min(longest["cipher_cycles"], longest["hash_cycles"]) > 5 * longest["data_bytes"]

    for kind in ("md", "html"):
        cyclescout("export", result["id"], "--format", kind, "--output", f"report.{kind}")
    for text in (cyclescout("show", result["id"], "--rankings").stdout, (tmp_path / "report.md").read_text()):
        assert "The best row of each suite" in text
        assert "From an estimated" in text
    for title in ("Shares of a session", "Throughput", "Key set-up against length"):
        assert f"<b>{title}" in (tmp_path / "report.html").read_text()

    cyclescout("export", result["id"], "--format", "c", "--allow-undeployable", "--output", "c")
    assert "records: ok" in run("make", "test", "CFLAGS=-O0", folder=tmp_path / "c")
