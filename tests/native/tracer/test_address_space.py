import json
import os
import resource
import subprocess
from collections import deque

import tomli_w

from cyclescout.explorer import Options, Workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.native.tracer import group
from tests.support.service import SMALL

CAP_BYTES = 2_000_000_000


def test_a_whole_exploration_runs_under_a_cap_on_address_space(command, tmp_path):
    (tmp_path / "small.toml").write_text(tomli_w.dumps(SMALL))
    # A seed of its own, so that nothing is found traced or simulated.
    seed = str(int.from_bytes(os.urandom(6)))
    ran = subprocess.run(
        [command, "explore", "small.toml", "--target", "handset", "--seed", seed, "--json"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES)),
    )
    assert ran.returncode == 0, ran.stderr
    assert json.loads(ran.stdout)["stages"][0]["winner"]["simulated_cycles"] > 0


def test_a_tracer_that_outgrows_its_room_gives_the_same_traces(monkeypatch):
    (candidates,) = list_candidates(Workload(**SMALL), Options())
    roomy = candidates.start_tracing(exact=False).result().to_bytes()
    monkeypatch.setattr(group, "_FIRST_TREE_BYTES", 68 << 10)
    monkeypatch.setattr(group, "_resting", deque())
    assert candidates.start_tracing(exact=False).result().to_bytes() == roomy
    assert all(tracer._tree_bytes > 68 << 10 for tracer in group._resting)
