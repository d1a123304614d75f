"""A submitted private key must be found nowhere: not in the database, the broker, logs, replies or reports."""

import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from redis import Redis

from cyclescout.app.storage.packing import Packer
from cyclescout.app.workers.broker import QUEUE
from cyclescout.common.cache import home_folder
from scripts.processes import wait_until
from scripts.stack import Stack
from tests.support.keys import big_endian, private, rsa_key
from tests.support.packages import require
from tests.support.service import Client

KEY = rsa_key("not to be kept", prime_bits=(500, 524))
PEM = private(KEY).decode()
AXES = {"limb_bits": [32], "product": ["schoolbook"], "reduction": ["montgomery"], "exponentiation": ["window4"]}
REQUEST = {"workload": "rsa", "target": "ibex", "axes": AXES, "verify": 1, "key": PEM}


def traces_of_the_key():
    numbers = KEY.private_numbers()
    for secret in (numbers.p, numbers.q, numbers.d, numbers.dmp1, numbers.dmq1, numbers.iqmp):
        middle = big_endian(secret)[8:20]
        yield from (
            middle,
            middle[::-1],
            middle.hex().encode(),
            middle.hex().upper().encode(),
            str(secret)[:24].encode(),
        )
    text = base64.b64encode(private(KEY, Encoding.DER))
    # The first lines hold only the public key.
    yield from (text[start : start + 24] for start in range(256, len(text) - 24, 64))


def assert_clean(content, place):
    assert not any(each in content for each in traces_of_the_key()), f"the key is in {place}"


def unpacked(value):
    # Stored values begin with their version, and cached ones do not.
    for start in (0, 1):
        with suppress(zlib.error, TypeError):
            return zlib.decompress(value[start:])
    return value if isinstance(value, bytes) else str(value).encode()


def test_the_search_would_find_the_key():
    for content in (PEM.encode(), json.dumps(KEY.private_numbers().p).encode(), private(KEY, Encoding.DER)):
        for stored in (zlib.compress(content), Packer(str).pack_json(content)):
            with pytest.raises(AssertionError):
                assert_clean(unpacked(stored), "a test")


@pytest.fixture
def stack():
    require("postgresql")
    require("redis-server")
    with TemporaryDirectory() as folder:
        stack = Stack(Path(folder))
        for home in ("worker-home", "api-home"):
            (stack.folder / home).mkdir(exist_ok=True)
            (stack.folder / home / "cache").symlink_to(home_folder() / "cache")
        try:
            stack.start("postgres", "redis", "api")
            yield stack
        finally:
            stack.stop()


def test_the_service_keeps_only_the_shape_of_a_key(stack):
    database_url, broker_url = list(stack.settings("api").values())[:2]
    with Client(stack.address, stack.token) as client, Redis.from_url(broker_url) as broker:
        client.headers["Idempotency-Key"] = "once"
        path = client.submit(REQUEST)
        del client.headers["Idempotency-Key"]
        wait_until(lambda: broker.llen(QUEUE), "the queued task")
        assert_clean(b"".join(broker.lrange(QUEUE, 0, -1)), "the broker")

        stack.start("worker")
        batch = {"workloads": ["rsa"], "targets": ["ibex"], "options": {"key": PEM, "axes": AXES, "verify": 0}}
        client.finished(client.submit(batch, "/batches"))
        result = client.finished(path)
        assert result["provenance"]["options"]["key"] == {"bits": 1024, "exponent": "0x10001", "prime_bits": [500, 524]}
        for report in ("html", "md", "csv", "json"):
            assert_clean(client.get(f"{path}/report", params={"format": report}).raise_for_status().content, report)

        damaged = PEM[: len(PEM) * 4 // 5]
        for change in (
            {"key": damaged},
            {"bits": 2048},
            {"workload": "dh", "axes": {}},
            {"chain": PEM},
            {"private_key": PEM},
        ):
            reply = client.post("/explorations", json=REQUEST | change)
            assert reply.status_code == 422
            assert_clean(reply.content, f"the reply to a wrong {next(iter(change))}")

    with psycopg.connect(database_url) as connection:
        tables = [name for (name,) in connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]
        assert "explorations" in tables
        for table in tables:
            for row in connection.execute(f'SELECT * FROM "{table}"'):
                assert_clean(b"".join(map(unpacked, row)), f"the table {table}")
    for name, process in stack.processes.items():
        assert_clean(process.log.read_bytes(), f"the log of {name}")


def test_only_simulate_computes_with_the_real_key(cyclescout, tmp_path):
    (tmp_path / "key.pem").write_text(PEM)
    axes = [f"--axis={name}={values[0]}" for name, values in AXES.items()]
    explored = cyclescout("explore", "rsa", "--target", "ibex", "--key", "key.pem", "--verify", "0", *axes, "--json")
    assert_clean(explored.stdout.encode(), "the result")

    config = json.loads(explored.stdout)["stages"][1]["winner"]["config"]
    arguments = ("--stage", "private", "--config", config, "--key", "key.pem", "--input", "c0ffee", "--json")
    simulated = json.loads(cyclescout("simulate", "rsa", "--target", "ibex", *arguments).stdout)
    assert pow(int(simulated["output_hex"], 16), 65537, KEY.public_key().public_numbers().n) == 0xC0FFEE
