"""The Debian packages that some tests need. `make test` installs them where it can."""

import os

import pytest

from scripts.processes import find_program

_COMMANDS = {"postgresql": "pg_ctl"}


def require(package, command=None):
    """The path of the package's command. Without it the test is skipped, or in CI it fails."""
    found = find_program(command or _COMMANDS.get(package, package))
    if found is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"needs the package {package} (apt-get install {package})")
    return found
