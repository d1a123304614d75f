"""The programs in the manuals of earlier releases still run. `tests/docs` runs today's."""

import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.release.freeze import ASSETS
from tests.support import keys
from tests.support.packages import require

EARLIER = sorted(folder for folder in ASSETS.iterdir() if folder.name != version("cyclescout"))
# It reads the console of a real board.
_NEEDS_HARDWARE = "boards.md"


@pytest.fixture(params=EARLIER, ids=lambda folder: folder.name)
def programs(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return json.loads((request.param / "programs.json").read_text())


def test_its_python_runs(programs, capsys):
    Path("device.key").write_bytes(keys.private(keys.rsa_key()))
    for page, examples in programs["python"].items():
        if page != _NEEDS_HARDWARE:
            capsys.readouterr()
            exec("\n".join(examples), {})
            assert bool(capsys.readouterr().out) == any("print(" in example for example in examples), page


def test_its_tutorial_ends_in_a_signature_that_openssl_accepts(programs):
    for package in ("openssl", "make", "gcc"):
        require(package)
    Path("examples").mkdir()
    for name, source in programs["examples"].items():
        Path("examples", name).write_text(source)
    Path(".venv/bin").mkdir(parents=True)
    Path(".venv/bin/activate").write_text(f'PATH="{Path(sys.executable).parent}:$PATH"')
    environment = os.environ | {"MAKEFLAGS": "-s"}
    ran = subprocess.run(["bash", "-ec", programs["tutorial"]], env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Verified OK" in ran.stdout
