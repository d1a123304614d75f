"""The Debian packages that some tests need. `make test` installs them where it can."""

import os
import shutil
from pathlib import Path

import pytest

_COMMANDS = {"postgresql": "pg_ctl"}


def require(package, command=None):
    """The path of the package's command. Without it the test is skipped, or in CI it fails."""
    command = command or _COMMANDS.get(package, package)
    # Debian keeps PostgreSQL's server programs off the PATH.
    folders = [os.environ.get("PATH", ""), *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    found = shutil.which(command, path=os.pathsep.join(folders))
    if found is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"needs the package {package} (apt-get install {package})")
    return found
