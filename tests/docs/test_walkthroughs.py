"""The README and the tutorial, run as they are written, in a folder that stands in for a checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from cyclescout.explorer import simulate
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
    assert "It fits the limits." in printed
    assert not [words for words in ("Nothing fits", "must not be shipped") if words in " ".join(printed.split())]
    assert "cyclescout_stage_client_sign" in (tmp_path / "winners/include/cyclescout.h").read_text()


def test_the_readmes_python_prints_each_step_of_a_handshake_and_a_winner_that_full_simulation_confirms(capsys):
    exec(*blocks(README, "python"), {})
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    printed = {stage: (config, int(cycles)) for stage, config, cycles in lines}
    assert printed.keys() >= {"generate", "agree", "verify-certificate-2", "verify-server", "client-sign", "records"}

    # Simulating every row takes no trace, no model and no ranking.
    fields = ("looped", "halves", "unrolled", "karatsuba", "reduced", "thumb", "thumb2", "umaal", "umaal-fpu")
    configs = [f"x25519-{field}-{inversion}-ladder" for field in fields for inversion in ("power", "divsteps")]
    cycles = {config: simulate("tls13", "nrf52840", "agree", config).cycles for config in configs}
    assert printed["agree"] == min(cycles.items(), key=lambda row: row[1])


def test_the_tutorial_prints_what_it_shows(follow, tmp_path):
    for package in ("openssl", "make", "gcc"):
        require(package)
    tutorial = ROOT / "docs/tutorial.md"
    printed = follow(tutorial)
    assert [shown for shown in blocks(tutorial, "text") if shown not in printed] == []
    for words in ("It fits the limits.", "from your key for client-sign", "The TLS stack adds", "kbit/s adds"):
        assert words in " ".join(printed.split())
    assert (tmp_path / "connection/winners/build/target/libcyclescout.a").exists()


def test_the_ci_recipe_passes_and_then_catches_a_slower_build(follow, tmp_path):
    require("gcc-arm-none-eabi", "arm-none-eabi-gcc")
    page = ROOT / "docs/firmware.md"
    source, check = *blocks(page, "c"), blocks(page, "sh")[-1]
    (tmp_path / "crc.c").write_text(source)
    assert "Within the limits. No time or size has changed." in follow(page)

    (tmp_path / "crc.c").write_text(source.replace("uint32_t crc = ", "volatile uint32_t crc = "))
    activated = f". .venv/bin/activate\n{check}"
    ran = subprocess.run(["bash", "-ec", activated], cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 3, ran.stderr
    assert "Functions that grew: crc32 (time +" in ran.stdout
