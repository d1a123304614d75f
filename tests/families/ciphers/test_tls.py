from random import Random

import pytest

from cyclescout.explorer import Options
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.workloads import load_workload
from cyclescout.families.ciphers.symmetric.tls_suites import SUITES, TLS_BUILD, record_layers
from cyclescout.families.ciphers.symmetric.tls_traffic import Traffic, drawn_handshake
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.tracer import trace
from tests.support.sanitized import SanitizedLibrary


def checked_runs():
    random = Random("records")
    for layer in record_layers():
        choices = {name: random.random() < 0.5 for name in ("is_server", "is_extended", "encrypt_then_mac")}
        handshake = drawn_handshake(random, random.choice((0, 48, random.randint(1, 512))), **choices)
        sent, received = (random.randbytes(random.randint(0, 400)) for _ in range(2))
        yield Traffic.of(layer.suite, handshake, sent, received, 4 * random.randint(4, 100)).run(
            layer, layer.suite.name
        )


def test_every_record_layer_seals_and_opens_the_oracles_records():
    runs = list(checked_runs())
    assert trace(runs, exact=True).run_count == len(runs) > len(SUITES)


def test_every_suite_keeps_within_its_workspace_and_output():
    library = SanitizedLibrary(TLS_BUILD)
    for run in checked_runs():
        assert library.run(run)[1] == run.expected
    library.close()


@pytest.mark.parametrize("target_name", ["cortex-m4", "handset"])
def test_opening_cbc_takes_the_same_path_whatever_the_padding(target_name):
    """Without tables, so that every address is compared too."""
    target = load_target(target_name)
    axes = {
        "suite": ["aes128-cbc-sha256", "aes128-cbc-sha1"],
        "cipher": ["aes-bitsliced-rolled"],
        "sha256_unrolling": [1],
    }
    options = Options(
        settings={"resumed": True}, axes=axes | {"authenticator": ["sha256-unrolling1", "sha1-unrolling1"]}
    )
    (candidates,), simulator = (
        list_candidates(load_workload("session"), options, target.capabilities),
        Simulator(target),
    )
    assert len(candidates.configurations) == 2
    for configuration in candidates.configurations:
        first, *others = candidates.task.secret_runs(configuration)
        assert [simulator.first_difference(first, other) for other in others] == [None] * 3
