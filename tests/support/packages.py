"""The Debian packages that some tests need. `make test` installs them where it can."""

import os
from pathlib import Path

import pytest

from scripts.processes import find_program

_COMMANDS = {"postgresql": "pg_ctl"}


def require(package, command=None):
    """The path of the package's command. Without it the test is skipped, or in CI it fails."""
    return _or_stop(package, find_program(command or _COMMANDS.get(package, package)))


def require_header(package, name):
    path = Path("/usr/include", name)
    return _or_stop(package, path if path.is_file() else None)


def stop(reason):
    (pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip)(reason)


def _or_stop(package, found):
    if found is None:
        stop(f"needs the package {package} (apt-get install {package})")
    return found
