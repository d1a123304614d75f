import secrets
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from cyclescout.app.settings import Settings
from scripts.stack import Stack
from tests.support.packages import require
from tests.support.service import QUICK, serving


@pytest.fixture(scope="session")
def new_postgresql_url():
    """Makes an empty database on a real server."""
    require("postgresql")
    # Not under pytest's own folder, which the database's user may not enter.
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        server_url = stack.settings("api")["CYCLESCOUT_DATABASE_URL"]

        def create():
            name = f"test_{secrets.token_hex(4)}"
            with psycopg.connect(server_url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{server_url.rpartition('/')[0]}/{name}"

        try:
            stack.start("postgres")
            yield create
        finally:
            # A clean shutdown would first write every database to the disk.
            stack.processes["postgres"].stop(signal.SIGQUIT)


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database_url(request, tmp_path_factory):
    if request.param == "postgresql":
        return request.getfixturevalue("new_postgresql_url")
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database') / 'results.sqlite'}"


@pytest.fixture(scope="session")
def api(new_database_url):
    """A server with a worker, which tests share."""
    with serving(Settings(new_database_url())) as client:
        yield client


@pytest.fixture(scope="session")
def done(api):
    """The path of an exploration there that has succeeded."""
    path = api.submit(QUICK)
    api.finished(path)
    return path


@pytest.fixture
def idle(new_database_url):
    """A server with an empty database and no worker, so jobs stay queued."""
    with serving(Settings(new_database_url(), max_queued_jobs=5), workers=0) as client:
        yield client
