"""Which result `latest` means: the user's own last one, though a server and other shells store theirs beside it.

A command marks what it stores with its processes, its folder and its user. The nearest mark that is found decides.
"""

import os
import platform
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.jobs import IS_LISTED
from cyclescout.app.storage.tables import JobRow
from cyclescout.common.cache import digest

_MARK_DIGITS = 12


def is_latest(given: str) -> bool:
    return given.strip().lower() == "latest"


def claim_job(session: Session, *, job_id: str) -> None:
    session.execute(update(JobRow).where(JobRow.id == job_id).values(origin=" ".join(_own_marks())))


def claim_batch(session: Session, *, batch_id: str) -> None:
    session.execute(update(JobRow).where(JobRow.batch_id == batch_id).values(origin=" ".join(_own_marks())))


def latest_id(session: Session) -> str:
    """For a user who has stored nothing from the command line, the newest that nobody has claimed."""
    results = select(JobRow.id).where(IS_LISTED)
    newest = results.order_by(JobRow.created_at.desc(), JobRow.position).limit(1)
    for condition in (*(JobRow.origin.contains(mark) for mark in _own_marks()), JobRow.origin.is_(None)):
        if found := session.scalar(newest.where(condition)):
            return found
    raise NotFoundError(
        "You have stored no result yet, so none is `latest`. `cyclescout list` shows all that there are."
    )


def _own_marks() -> list[str]:
    """The nearest first."""
    computer, user = platform.node(), str(os.getuid())
    places = [(computer, process) for process in _lineage()]
    with suppress(FileNotFoundError):
        places.append((computer, str(Path.cwd())))
    return [digest(user, *place)[:_MARK_DIGITS] for place in (*places, ())]


def _lineage() -> Iterator[str]:
    """This process and those that started it, up to the terminal's shell. Ids recur, so each has its time of birth."""
    process, own_session = os.getpid(), os.getsid(0)
    with suppress(OSError):
        boot = Path("/proc/sys/kernel/random/boot_id").read_text()
        while True:
            # The fields after the name, as proc_pid_stat(5) lists them.
            fields = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()
            parent, session, started = int(fields[1]), int(fields[3]), int(fields[19])
            if session != own_session:
                return
            yield f"{boot} {process} {started}"
            process = parent
