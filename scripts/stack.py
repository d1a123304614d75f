"""python -m scripts.stack: the four services of docker-compose.yml, with its commands and settings, without Docker.

Only what a container would provide differs: host names and ports become loopback ports, and volumes become folders.
"""

import argparse
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from scripts.processes import Process, free_port, is_listening, located

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"
_SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "CYCLESCOUT_API_TOKENS")
_CONTAINER_PORTS = {"postgres": "5432", "redis": "6379", "api": "8000"}
# PostgreSQL refuses to run as root.
_DATABASE_USER: dict[str, Any] = {"user": "postgres", "group": "postgres", "cwd": "/"} if os.geteuid() == 0 else {}


class Stack:
    def __init__(self, folder: Path, api_port: int = 0, variables: Mapping[str, str] | None = None) -> None:
        """`variables` are what a user would put in `.env`. The folder keeps the data, the logs and the secrets."""
        self.folder = folder.absolute()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.folder.chmod(0o711)
        self.variables = {**_kept_secrets(self.folder / "secrets.env"), **(variables or {})}
        self.ports = {"postgres": free_port(), "redis": free_port(), "api": api_port or free_port()}
        self._services = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
        self.processes: dict[str, Process] = {}

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.ports['api']}"

    @property
    def token(self) -> str:
        return self.variables["CYCLESCOUT_API_TOKENS"]

    def settings(self, service: str) -> dict[str, str]:
        return {name: self._local(value) for name, value in self._services[service].get("environment", {}).items()}

    def is_healthy(self, service: str) -> bool:
        """By the file's own health check."""
        command = located([self._local(word) for word in self._services[service]["healthcheck"]["test"][1:]])
        environment = self._environment(service, service)
        return subprocess.run(command, env=environment, capture_output=True, check=False).returncode == 0

    def start(self, *names: str) -> None:
        """Each is a service's name, or for further workers `worker-2` and so on."""
        for name in names:
            if name not in self.processes:
                self.processes[name] = self._process(name)
            self.processes[name].start()
        for name in names:
            self.processes[name].wait_until_ready()

    def stop(self) -> None:
        for process in reversed(self.processes.values()):
            process.stop()

    def _process(self, name: str) -> Process:
        service, log = name.partition("-")[0], self.folder / f"{name}.log"
        if service == "postgres":
            return self._postgres(log)
        command = [self._local(word) for word in self._services[service]["command"]]
        if service == "redis":
            command += ["--bind", "127.0.0.1"]

        def is_ready() -> bool:
            return is_listening(self.ports[service]) if service in self.ports else "Waiting for jobs" in log.read_text()

        return Process(command, log, is_ready, self._environment(service, name), cwd=self.folder)

    def _postgres(self, log: Path) -> Process:
        data, settings = self.folder / "postgres", self.settings("postgres")
        if not (data / "PG_VERSION").exists():
            _create_cluster(data, settings["POSTGRES_USER"], settings["POSTGRES_PASSWORD"], settings["POSTGRES_DB"])
        command = ["postgres", "-D", str(data), "-h", "127.0.0.1", "-p", str(self.ports["postgres"]), "-k", ""]
        return Process(command, log, lambda: self.is_healthy("postgres"), stop_signal=signal.SIGINT, **_DATABASE_USER)

    def _environment(self, service: str, name: str) -> dict[str, str]:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("CYCLESCOUT_")}
        return {**inherited, **self.settings(service), "CYCLESCOUT_HOME": str(self.folder / f"{name}-home")}

    def _local(self, text: str) -> str:
        text = re.sub(r"@(postgres|redis):", "@127.0.0.1:", text).replace("0.0.0.0", "127.0.0.1")
        ports = {inside: str(self.ports[service]) for service, inside in _CONTAINER_PORTS.items()}
        text = re.sub(rf"\b({'|'.join(ports)})\b", lambda found: ports[found[0]], text)
        return re.sub(r"\$\{(\w+)(?::-(.*?)|:\?.*?)?\}", lambda found: self.variables.get(found[1], found[2]), text)


def _kept_secrets(file: Path) -> dict[str, str]:
    if not file.exists():
        file.touch(mode=0o600)
        file.write_text("".join(f"{name}={secrets.token_hex(24)}\n" for name in _SECRETS))
    return dict(line.split("=", 1) for line in file.read_text().split())


def _create_cluster(data: Path, user: str, password: str, database: str) -> None:
    """What the image does at its first start."""
    data.mkdir(exist_ok=True)
    if _DATABASE_USER:
        shutil.chown(data, "postgres", "postgres")
    options = ["--username", user, "--encoding", "UTF8", "--no-locale", "--no-sync"]
    statements = f"ALTER ROLE {user} PASSWORD '{password}'\nCREATE DATABASE {database}\n"
    for command, given in (
        (["initdb", "-D", str(data), "--auth", "reject", *options], ""),
        (["postgres", "--single", "-D", str(data), "postgres"], statements),
    ):
        done = subprocess.run(
            located(command), input=given, text=True, capture_output=True, check=False, **_DATABASE_USER
        )
        if done.returncode:
            raise RuntimeError(f"{command[0]} failed:\n{done.stderr}")
    (data / "pg_hba.conf").write_text("host all all 127.0.0.1/32 scram-sha-256\n")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.stack", description=__doc__)
    # The database's user must be able to reach the folder, which it could not under /root.
    default_folder = Path("/var/lib/cyclescout-stack" if _DATABASE_USER else ".stack")
    parser.add_argument("--folder", type=Path, default=default_folder, help="for data, logs and secrets")
    parser.add_argument("--port", type=int, default=0 if is_listening(8000) else 8000)
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    if is_listening(arguments.port):
        parser.error(f"port {arguments.port} is in use")

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    stack = Stack(arguments.folder, arguments.port)
    try:
        stack.start("postgres", "redis")
        stack.start("api", *(f"worker-{number + 1}" for number in range(arguments.workers)))
        print(f"Dashboard: {stack.address}\nToken:     {stack.token}\nLogs:      {stack.folder}", flush=True)
        print("Ctrl-C stops the stack.", flush=True)
        while all(process.is_running for process in stack.processes.values()):
            time.sleep(1)
        raise RuntimeError(f"A service has stopped. Its log is in {stack.folder}.")
    except KeyboardInterrupt:
        return 0
    except (RuntimeError, TimeoutError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    finally:
        stack.stop()


if __name__ == "__main__":
    sys.exit(main())
