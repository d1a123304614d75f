"""An edit voids only the cached work that depends on it. Each case edits a copy of the package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cyclescout

KEYS = """
import json
from cyclescout.explorer import Options, load_target, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.platforms.calibration import calibrate_space
from cyclescout.native.meters.simulator import Simulator

class Asked(Exception):
    def fetch(self, kind, key, compute):
        raise Asked(key)

def keys(workload, **options):
    stage = list_candidates(load_workload(workload), Options(**options))[0]
    try:
        calibrate_space(stage.space, Simulator(load_target("ibex")), cache=Asked())
    except Asked as calibration:
        return [stage.space.build.source_hash, stage.trace_key(exact=False), str(calibration)]

few = {"limb_bits": [32], "rows": [4], "product": ["schoolbook"]}
twofish = keys("bulk", settings={"primitive": "twofish"}, include_unsafe=True)
print(json.dumps({"paper": keys("ssl-handset"), "rsa": keys("rsa", axes=few), "twofish": twofish}))
"""


def keys_after(folder, *patterns):
    package = folder / "cyclescout"
    shutil.copytree(Path(cyclescout.__file__).parent, package, ignore=shutil.ignore_patterns("app", "__pycache__"))
    for pattern in patterns:
        edited = list(package.glob(pattern))
        assert edited, pattern
        for path in edited:
            path.write_text(path.read_text() + ("# A comment.\n" if path.suffix == ".py" else "/* A comment. */\n"))
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.check_output([sys.executable, "-c", KEYS], env=environment))


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return keys_after(tmp_path_factory.mktemp("unchanged"))


def changes(before, after):
    """By space: whether its build, its traces and its calibration are void."""
    return {name: [old != new for old, new in zip(before[name], after[name], strict=True)] for name in before}


def test_comments_in_twofish_and_the_ssh_reader_leave_rsas_builds_traces_and_calibrations(before, tmp_path):
    after = keys_after(tmp_path, "families/ciphers/symmetric/twofish/*.*", "**/*ssh*.py")
    assert changes(before, after) == {"paper": [False] * 3, "rsa": [False] * 3, "twofish": [True] * 3}


def test_an_edit_of_the_big_numbers_shortcuts_voids_their_traces_alone(before, tmp_path):
    after = keys_after(tmp_path, "families/bignum/tracing/kernels.c")
    traced_again = [False, True, True]
    assert changes(before, after) == {"paper": traced_again, "rsa": traced_again, "twofish": [False] * 3}
