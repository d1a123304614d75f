"""The README and the tutorial, run as they are written, in a folder that stands in for a checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.manual import README, ROOT, blocks
from tests.support.packages import require


@pytest.fixture
def follow(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/activate").write_text(f'PATH="{Path(sys.executable).parent}:$PATH"')

    def run(page):
        script, environment = "".join(blocks(page, "sh")), os.environ | {"MAKEFLAGS": "-s -j2"}
        ran = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_the_readme_gets_from_a_question_to_exported_c(follow, tmp_path):
    printed = follow(README)
    assert printed.count("Winner: ") == 4
    assert not [words for words in ("Nothing fits", "Not deployable") if words in printed]
    assert "cyclescout_stage_client_sign" in (tmp_path / "winners/include/cyclescout.h").read_text()


def test_the_readmes_python_prints_the_winners(exploration, capsys):
    exec(*blocks(README, "python"), {})
    assert [line.split()[1] for line in capsys.readouterr().out.splitlines()] == [
        stage.winner.config for stage in exploration.stages
    ]


def test_the_tutorial_prints_what_it_shows(follow, tmp_path):
    for package in ("openssl", "make", "gcc"):
        require(package)
    tutorial = ROOT / "docs/tutorial.md"
    printed = follow(tutorial)
    assert [shown for shown in blocks(tutorial, "text") if shown not in printed] == []
    for words in ("It passed the constant-time test", "more break a limit", "Not counted"):
        assert words in printed
    assert (tmp_path / "handshake/winners/build/target/libcyclescout.a").exists()
