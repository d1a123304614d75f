"""A table that is made for a fixed key counts as code, so the simulator must find it in flash too."""

import pytest

from cyclescout.explorer import Options, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.native.calls import Constant


@pytest.mark.parametrize("workload", ["ecdsa", "ed25519", "ml-kem", "ml-dsa"])
def test_a_key_is_in_flash_just_where_its_row_stores_a_table_for_it(workload):
    options, capabilities = Options(settings={"fixed_key": True}), load_target("cortex-m4").capabilities
    last = list_candidates(load_workload(workload), options, capabilities)[-1]
    rows = {last.task.stored_bytes(row): row for row in last.programs.values()}
    for stored_bytes in sorted(rows)[:2]:
        arguments = last.task.run(rows[stored_bytes]).call.arguments
        linked = [len(given.content) for given in arguments if isinstance(given, Constant) and given.is_in_flash]
        assert [size >= stored_bytes for size in linked] == ([True] if stored_bytes else [])
    assert len(rows) > 1
