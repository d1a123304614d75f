"""A running exploration's leaders, in the API, on its page and in the terminal."""

import json
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from cyclescout.app.leaders import StageLeader
from cyclescout.app.storage import leases
from cyclescout.app.storage.jobs import JobProgress
from tests.support.service import ENDLESS, QUICK


def words_of(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


@pytest.mark.parametrize("backend", ["sqlite"])
def test_a_job_shows_its_estimated_leader_while_that_is_simulated(api):
    (estimated,) = api.finished(api.submit(ENDLESS | {"verify": 0}))["stages"]
    config, cycles = estimated["winner"]["config"], estimated["winner"]["estimated_cycles"]
    path = api.submit(ENDLESS)
    try:
        api.simulating(path)
        (leader,) = api.read(path)["progress"]["leaders"]
        pages = [api.get(api.root(path + part)).text for part in ("", "/progress")]
    finally:
        api.post(f"{path}/cancel")
    assert [leader[name] for name in ("stage", "config", "cycles", "basis")] == ["verify", config, cycles, "estimated"]
    assert all(f"verify {config} {cycles:,} cycles estimated" in words_of(page) for page in pages)


@pytest.mark.parametrize("backend", ["sqlite"])
def test_the_page_and_show_say_what_is_simulated_and_what_is_wrong_with_a_leader(idle, cyclescout, monkeypatch):
    path = idle.submit(QUICK)
    leaders = (
        StageLeader("<i>sign", "quick", 1234567, "simulated", deployable=True, fits=True),
        StageLeader("[red]hash", "weak", 89, "estimated", deployable=False, fits=False),
    )
    with idle.service.writing() as session:
        lease = leases.claim_next(session, lease_s=600)
        leases.renew(session, lease=lease, lease_s=600, progress=JobProgress("verify", 1, 2, leaders))
    assert (
        "&lt;i&gt;sign quick 1,234,567 cycles simulated [red]hash weak 89 cycles estimated not deployable over a limit"
        in words_of(idle.get(idle.root(path)).text)
    )
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", idle.service.settings.database_url)
    shown = " ".join(cyclescout("show", lease.job_id).stdout.split())
    assert "<i>sign quick 1,234,567 simulated [red]hash weak 89 estimated, not deployable, over a limit" in shown


@pytest.mark.usefixtures("exploration")
@pytest.mark.parametrize(("verify", "basis"), [("0", "estimated"), ("3", "simulated")])
def test_a_terminal_shows_the_leaders_apart_from_the_result(command, tmp_path, verify, basis):
    screen, terminal = pty.openpty()
    arguments = [command, "explore", "ssl-handset", "--target", "handset", "--verify", verify, "--json"]
    environment, shown = os.environ | {"TERM": "xterm", "COLUMNS": "100"}, b""
    with (tmp_path / "result").open("wb") as result:
        process = subprocess.Popen(arguments, stdout=result, stderr=terminal, env=environment)
    os.close(terminal)
    # Linux ends a terminal's output with an error.
    with suppress(OSError):
        while part := os.read(screen, 4096):
            shown += part
    os.close(screen)
    assert process.wait() == 0
    words = " ".join(shown.decode().split())
    for stage in json.loads((tmp_path / "result").read_text())["stages"]:
        assert f"{stage['name']} {stage['winner']['config']} {stage['winner'][f'{basis}_cycles']:,} {basis}" in words
