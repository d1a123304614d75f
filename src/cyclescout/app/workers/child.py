"""The process in which jobs compute. A crash in native code ends it alone, and killing it stops any native call."""

import logging
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from threading import Lock, Thread

from cyclescout.app.errors import StorageError
from cyclescout.app.garbage import collect_rarely
from cyclescout.app.leaders import StageLeader, stage_leaders
from cyclescout.app.logs import configure_logging, logging_for
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.jobs import JobProgress
from cyclescout.app.storage.leases import Lease
from cyclescout.app.storage.specs import SPEC
from cyclescout.app.workers.work import Save, perform
from cyclescout.common.errors import CyclescoutError
from cyclescout.explorer.results import Row

logger = logging.getLogger(__name__)

_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGABRT, signal.SIGTRAP)
_START = f"import sys; from {__name__} import serve_jobs; serve_jobs(int(sys.argv[1]))"


@dataclass(frozen=True)
class Succeeded:
    save: Save


@dataclass(frozen=True)
class Failed:
    reason: str


@dataclass(frozen=True)
class Interrupted:
    """By something that another attempt may not meet."""

    reason: str


JobEnding = Succeeded | Failed | Interrupted


class Child:
    """The worker's handle on one. It serves job after job, because Python takes a second to start."""

    def __init__(self, settings: Settings) -> None:
        self._pipe, theirs = Pipe()
        # A session of its own keeps Ctrl-C from it, and lets one signal reach the compilers that it starts.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-c", _START, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        theirs.close()
        self.job_count = 0
        self._send(settings)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def begin(self, lease: Lease) -> None:
        self.job_count += 1
        self._send(lease)

    def receive(self, timeout_s: float) -> JobProgress | JobEnding | None:
        try:
            return self._pipe.recv() if self._pipe.poll(timeout_s) else None
        except (EOFError, OSError):
            status = self._process.wait()
        if -status in _CRASHES:
            return Failed(f"Native code crashed with {signal.Signals(-status).name}. The worker's log says where.")
        how = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        hint = ", perhaps for lack of memory" if -status == signal.SIGKILL else ""
        return Interrupted(f"Its process {how}{hint}.")

    def kill(self) -> None:
        if self.is_alive:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._pipe.close()

    def _send(self, message: Settings | Lease) -> None:
        # If the process has died, `receive` says how.
        with suppress(OSError):
            self._pipe.send(message)


class _Reporter:
    """Each message is the job's whole progress, since the worker stores only the latest."""

    def __init__(self, send: Callable[[JobProgress], None]) -> None:
        self._send = send
        # Leaders come before any step where all is found in the caches.
        self._step = JobProgress("rank", 0, 1)
        self._leaders: tuple[StageLeader, ...] = ()

    def step(self, phase: str, done: int, total: int) -> None:
        self._step = JobProgress(phase, done, total)
        self._send(replace(self._step, leaders=self._leaders))

    def show_leaders(self, rows: Mapping[str, Row]) -> None:
        self._leaders = stage_leaders(rows)
        self._send(replace(self._step, leaders=self._leaders))


def serve_jobs(descriptor: int) -> None:
    configure_logging()
    collect_rarely()
    os.set_inheritable(descriptor, False)
    pipe, sending = Connection(descriptor), Lock()
    inbox: SimpleQueue[Settings | Lease] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pipe.recv())
        finally:
            # The worker is gone, so nobody would store what is being computed.
            os.killpg(0, signal.SIGKILL)

    def send(message: JobProgress | JobEnding) -> None:
        with sending:
            pipe.send(message)

    Thread(target=listen, daemon=True).start()
    settings = inbox.get()
    assert isinstance(settings, Settings)
    database = Database(settings, migrate=False)
    while isinstance(lease := inbox.get(), Lease):
        with logging_for(lease.job_id):
            try:
                spec = SPEC.unpack(lease.packed_spec)
                reporter = _Reporter(send)
                send(Succeeded(perform(lease.job_id, spec, database, reporter.step, reporter.show_leaders)))
            except StorageError as error:
                logger.warning("%s", error)
                send(Interrupted("The database could not be reached."))
            except Exception as error:
                send(failure_from(error))


def failure_from(error: Exception) -> Failed:
    """The message of an error that nobody foresaw is not written for users."""
    if isinstance(error, CyclescoutError):
        return Failed(str(error))
    logger.error("Unexpected error", exc_info=error)
    return Failed(f"Unexpected error ({type(error).__name__}). The worker's log has the details.")
