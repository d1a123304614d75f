import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from cyclescout.app.garbage import collect_rarely
from tests.support.commands import run_command

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
_LONG = (
    "test_openapi.py",
    "test_against_rtl.py",
    "/release/",
    "/docs/",
    "/dashboard/",
    "/export/",
    "/families/",
)


def pytest_configure(config):
    # Builds and calibrations are cached under hashes of their sources, so one home can serve every run of the suite.
    for name in [name for name in os.environ if name.startswith("CYCLESCOUT_")]:
        del os.environ[name]
    os.environ["CYCLESCOUT_HOME"] = str(config.cache.mkdir("home"))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each of the many processes that tests start would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    config.option.loadscopereorder = False
    # As the command does. Results that many tests share would be searched for garbage again and again.
    collect_rarely()


def pytest_collection_modifyitems(items):
    """Long files first, so that no core is left alone with one at the end. The sort keeps the order within a file."""
    items.sort(key=lambda item: (not any(part in item.nodeid for part in _LONG), item.path))


@pytest.fixture(autouse=True)
def _own_database(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_DATABASE_URL", f"sqlite:///{tmp_path / 'results.sqlite'}")


@pytest.fixture(scope="session")
def handset():
    from cyclescout.native.targets import load_target

    return load_target("handset")


@pytest.fixture(scope="session")
def explored(handset):
    """The paper's exploration, and the calibrations that it used."""
    from cyclescout.explorer import explore

    calibrations = []
    return explore("ssl-handset", handset, on_calibration=calibrations.append), calibrations


@pytest.fixture(scope="session")
def exploration(explored):
    return explored[0]


@pytest.fixture(scope="session")
def command():
    return str(Path(sys.executable).with_name("cyclescout"))


@pytest.fixture
def cyclescout(command, tmp_path):
    """Runs the command in a process of its own, in an empty folder."""

    def run(*arguments, status=0):
        result = run_command([command, *map(str, arguments)], tmp_path)
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
