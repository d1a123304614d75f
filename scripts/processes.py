"""Servers as plain processes on this computer's loopback address."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

Found = TypeVar("Found")


def find_program(name: str) -> str | None:
    # Debian keeps PostgreSQL's server programs off the PATH, and nginx off that of ordinary users.
    postgresql = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    folders = [str(Path(sys.executable).parent), *postgresql, os.environ.get("PATH", ""), "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(folders))


def located(command: Sequence[str]) -> list[str]:
    if (program := find_program(command[0])) is None:
        raise RuntimeError(f"The program {command[0]} is not installed.")
    return [program, *command[1:]]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port: int = probe.getsockname()[1]
        return port


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_until(condition: Callable[[], Found | None], what: str, timeout_s: float = 180) -> Found:
    deadline = time.monotonic() + timeout_s
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout_s:g} s in vain for {what}.")
        time.sleep(0.05)
    return found


class Process:
    """One that can be stopped, killed and started again. What it prints goes to its log."""

    def __init__(
        self,
        command: Sequence[str],
        log: Path,
        is_ready: Callable[[], bool],
        environment: Mapping[str, str] | None = None,
        stop_signal: int = signal.SIGTERM,
        **options: Any,
    ) -> None:
        self.command = located(command)
        self.log = log
        self.environment = dict(environment or os.environ)
        self._is_ready = is_ready
        self._stop_signal = stop_signal
        self._options = options
        self._running: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._running is not None
        return self._running.pid

    @property
    def is_running(self) -> bool:
        return self._running is not None and self._running.poll() is None

    def start(self) -> None:
        with self.log.open("wb") as log:
            self._running = subprocess.Popen(
                self.command,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )

    def wait_until_ready(self) -> None:
        wait_until(lambda: not self.is_running or self._is_ready(), self.log.stem)
        if not self.is_running:
            raise RuntimeError(f"{self.log.stem} did not start:\n{self.log.read_text(errors='replace')}")

    def stop(self, how: int | None = None) -> int | None:
        """Returns its exit status."""
        if self._running is None:
            return None
        self._running.send_signal(how or self._stop_signal)
        try:
            return self._running.wait(30)
        except subprocess.TimeoutExpired:
            return self.stop(signal.SIGKILL)
