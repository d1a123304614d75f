"""What Celery and the Redis client make of the same URL."""

import pytest
from celery.worker.consumer import Consumer
from kombu.exceptions import OperationalError
from redis import Redis

from cyclescout.app.workers.broker import QUEUE, TASK, Broker, BrokerError
from cyclescout.common.errors import InputError
from tests.support.tls_servers import redis_server


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis")) as addresses:
        yield addresses


def test_messages_are_sent_where_they_are_counted(redis, monkeypatch):
    plain, _, _ = redis
    monkeypatch.setenv("CELERY_BROKER_URL", "memory://")
    broker = Broker(f"{plain}?db=3")
    for _ in range(2):
        broker.top_up(2)
    assert Redis.from_url(f"{plain}/3").llen(QUEUE) == 2


def test_celery_checks_the_servers_certificate(redis):
    plain, secure, certificate = redis
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        Broker(f"{secure}/4").celery.connection_for_write().ensure_connection(max_retries=0)
    Broker(f"{secure}/4?ssl_ca_certs={certificate}&ssl_cert_reqs=CERT_REQUIRED").top_up(1)
    assert TASK.encode() in Redis.from_url(f"{plain}/4").lpop(QUEUE)


def test_a_trusted_certificate_of_another_host_is_refused(redis):
    _, secure, certificate = redis
    url = f"{secure.replace('127.0.0.1', 'localhost')}/5?ssl_ca_certs={certificate}"
    assert not Broker(url).is_up()
    with pytest.raises(OperationalError, match="Hostname mismatch"):
        Broker(url).celery.connection_for_write().ensure_connection(max_retries=0)
    assert Broker(f"{url}&ssl_check_hostname=false").is_up()


def test_a_worker_that_celery_gives_up_on_fails(redis, monkeypatch):
    monkeypatch.setattr(Consumer, "start", lambda consumer: 1 / 0)
    monkeypatch.setattr("celery.apps.worker.Worker.install_platform_tweaks", lambda *_: None)
    with pytest.raises(BrokerError, match="could not recover"):
        Broker(redis[0]).consume(lambda: None, lambda: None)


@pytest.mark.parametrize(
    "url", ["amqp://:hunter2@", "redis://:hunter2@/one", "redis://:hunter2@/0?retry=1", "rediss://?ssl_cert_reqs=no"]
)
def test_a_url_that_the_two_would_read_differently_is_refused_without_its_password(url):
    with pytest.raises(InputError, match="CYCLESCOUT_BROKER_URL") as raised:
        Broker(url)
    assert "hunter2" not in str(raised.value)
