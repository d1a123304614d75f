import secrets
import signal
from contextlib import ExitStack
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


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    return request.param


@pytest.fixture
def new_database_url(backend, request, tmp_path_factory):
    if backend == "postgresql":
        return request.getfixturevalue("new_postgresql_url")
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database') / 'results.sqlite'}"


@pytest.fixture(scope="session")
def _servers():
    """By backend. Pytest would stop a parametrised fixture at every change of parameter, which is in every file."""
    return {}


@pytest.fixture
def api(backend, new_database_url, _servers, request):
    """A server with a worker, which tests share."""
    if backend not in _servers:
        running = ExitStack()
        _servers[backend] = running.enter_context(serving(Settings(new_database_url())))
        # Added after PostgreSQL's own, so it runs before that.
        request.session.addfinalizer(running.close)
    return _servers[backend]


@pytest.fixture
def done(api):
    """The path of an exploration there that has succeeded."""
    if not hasattr(api, "done"):
        path = api.submit(QUICK)
        api.finished(path)
        api.done = path
    return api.done


@pytest.fixture
def idle(new_database_url):
    """A server with an empty database and no worker, so jobs stay queued."""
    with serving(Settings(new_database_url(), max_queued_jobs=5), workers=0) as client:
        yield client
