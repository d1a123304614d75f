"""What a later simulation or export makes of a row that another row's failed test cast suspicion on."""

from dataclasses import replace

import pytest

from cyclescout.app.errors import ConflictError
from cyclescout.app.service.context import Service
from cyclescout.app.storage.explorations import load_exploration, record_simulation
from cyclescout.common.cache import FileCache
from cyclescout.explorer import Options, Workload, explore, simulate
from cyclescout.explorer.pipeline.verifying import constant_time
from cyclescout.explorer.pipeline.verifying.constant_time import Leak
from cyclescout.export import export_c
from tests.support.site import store

WORKLOAD = Workload.model_validate({"name": "w", "stages": [{"name": "s", "space": "sha256", "message_bytes": 64}]})


@pytest.fixture(scope="module")
def explored(tmp_path_factory):
    """The first row that is tested seems to leak, in a routine that all rows call."""
    leaks, calibrations = [Leak("cycles", "cs_hash_finish")], []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(constant_time, "find_leak", lambda *_, **__: leaks.pop() if leaks else None)
        # A cache of its own, so that no other test meets the made-up finding.
        cache = FileCache(tmp_path_factory.mktemp("cache"))
        result = explore(WORKLOAD, "cortex-m4", Options(verify=1), cache=cache, on_calibration=calibrations.append)
    return result, calibrations


@pytest.fixture
def suspect(explored):
    row = next(row for row in explored[0].stages[0].ranking if row.constant_time == "untested")
    assert (row.deployable, "another row failed" in row.warnings[0]) == (False, True)
    return row.config


def recorded(explored, result):
    service = Service()
    stored = store(service, *explored)
    with service.writing() as session:
        record_simulation(session, exploration_id=stored, stage="s", result=result)
        return load_exploration(session, exploration_id=stored).result.stages[0].row_named(result.config)


def test_passing_its_own_test_clears_it_and_a_simulation_alone_does_not(explored, suspect):
    untested, tested = (
        simulate(WORKLOAD, "cortex-m4", "s", suspect, test_constant_time=each) for each in (False, True)
    )
    row = recorded(explored, tested)
    assert (row.constant_time, row.deployable, row.warnings) == ("passed", True, ())
    assert not recorded(explored, untested).deployable


def test_a_simulation_with_another_compiler_is_not_recorded(explored, suspect):
    with pytest.raises(ConflictError, match="this worker has my-gcc"):
        recorded(explored, replace(simulate(WORKLOAD, "cortex-m4", "s", suspect), compiler="my-gcc"))


def test_an_export_tests_it_and_needs_no_override(explored, suspect):
    assert export_c(explored[0], {"s": suspect}).rows["s"].deployable
