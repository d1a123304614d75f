"""`serve` and `worker`."""

from typing import Annotated

import typer

from cyclescout.common.errors import CyclescoutError, InputError


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="Any but loopback needs CYCLESCOUT_API_TOKENS.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(metavar="P", min=0, max=65535, help="By default 8000, or a free one if that is taken.")
    ] = None,
    workers: Annotated[
        int, typer.Option(metavar="N", min=0, max=16, help="How many jobs run at once, where no broker is set.")
    ] = 1,
    example: Annotated[
        bool, typer.Option("--example", help="Print an example result, running it if it is not stored.")
    ] = False,
) -> None:
    """Serve the API and the dashboard, with a local worker."""
    from threading import Thread

    from cyclescout.app.api.server import Server, address_of, listen
    from cyclescout.app.cli.example import show_example
    from cyclescout.app.logs import configure_logging
    from cyclescout.app.service.context import Service
    from cyclescout.app.settings import Settings
    from cyclescout.app.signals import treat_hangup_as_termination

    configure_logging()
    treat_hangup_as_termination()
    settings = Settings.from_environment()
    with listen(settings, host, port) as listener:
        service = Service(settings)
        server, address = Server(service, workers), address_of(listener)
        print(f"Serving at {address}", flush=True)
        if example:
            Thread(target=show_example, args=(service, address), daemon=True).start()
        server.run([listener])


def worker(
    check: Annotated[bool, typer.Option("--check", help="Only check that the database and the broker answer.")] = False,
) -> None:
    """Run jobs from the broker, as a Celery worker."""
    import logging
    from contextlib import closing

    from cyclescout.app.logs import configure_logging
    from cyclescout.app.service.context import Service
    from cyclescout.app.settings import Settings
    from cyclescout.app.signals import treat_hangup_as_termination
    from cyclescout.app.workers.background import keeping_jobs_moving
    from cyclescout.app.workers.broker import Broker
    from cyclescout.app.workers.worker import Worker

    settings = Settings.from_environment()
    if not settings.broker_url:
        raise InputError(
            "A worker needs CYCLESCOUT_BROKER_URL and CYCLESCOUT_DATABASE_URL. Without them, `serve` runs jobs itself."
        )
    configure_logging()
    treat_hangup_as_termination()
    broker, service = Broker(settings.broker_url), Service(settings)
    if check:
        if not broker.is_up():
            raise CyclescoutError("The broker does not answer.")
        return
    with keeping_jobs_moving(service, exports=True), closing(Worker(service)) as runner:
        logging.getLogger("cyclescout.worker").info("Waiting for jobs.")
        broker.consume(runner.run_next_job, on_shutdown=service.stopping.set)
