"""A service in a thread, a browser that tolerates no fault, and results to show."""

from contextlib import contextmanager
from dataclasses import replace
from random import Random
from threading import Thread

from playwright.sync_api import sync_playwright

from cyclescout.app.api.server import Server, address_of, listen
from cyclescout.app.service.context import Service
from cyclescout.app.settings import Settings
from cyclescout.app.storage.batches import PlannedMember, insert_batch, pack_batch
from cyclescout.app.storage.calibrations import save_calibration
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.app.storage.tables import JobRow
from cyclescout.explorer import Options, Workload, explore, load_target
from cyclescout.explorer.spaces.space import Axis, Choice
from cyclescout.native.targets import with_fields

SCRIPT = '</script><script>alert("x")</script><img src=x>'
FORMULA = "=1+1"
PIPE = "a|b *c* `d` [e](f) ü"


class Site:
    def __init__(self, folder, tokens=(), workers=0):
        self.settings = Settings(database_url=f"sqlite:///{folder / 'site.sqlite'}", api_tokens=tuple(tokens))
        self.workers = workers
        self.port = 0

    def __enter__(self):
        self.service = Service(self.settings)
        listener = listen(self.settings, "127.0.0.1", self.port)
        self.address, self.port = address_of(listener), listener.getsockname()[1]
        self._server = Server(self.service, self.workers)
        self._thread = Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.service.stop()
        self._server.should_exit = True
        self._thread.join()

    def restart(self, meanwhile=lambda: None):
        self.__exit__()
        try:
            meanwhile()
        finally:
            self.__enter__()


@contextmanager
def chromium(path):
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=["--disable-gpu"]) as browser,
    ):
        yield browser


@contextmanager
def strict_page(browser, address, **options):
    """Fails on a console error, a script's error or a request that leaves `address`.

    A test that expects the browser to log a failed request adds its words to `page.tolerated`.
    """
    faults = []
    with browser.new_context(base_url=address, **options) as context:
        page = context.new_page()
        page.tolerated = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith((address, "data:")) or faults.append(f"To {sent.url}"))
        yield page
        unexpected = [fault for fault in faults if not any(words in fault for words in page.tolerated)]
        assert not unexpected, unexpected


def unfold(page):
    for summary in page.locator(".fold > summary").all():
        if summary.locator("..").get_attribute("open") is None:
            summary.click()


def spec_of(result):
    made = result.provenance
    return ExplorationSpec(workload=made.workload, target=made.target, options=made.options)


def save_exploration(session, *, result):
    return StoredExploration.add(session, spec=spec_of(result), result=result)


def add_batch(session, *, name, members, sweep=None):
    return insert_batch(session, batch=pack_batch(name, members, sweep))


def store(service, result, calibrations=()):
    with service.writing() as session:
        for calibration in calibrations:
            save_calibration(session, calibration=calibration, target=result.target)
        return save_exploration(session, result=result).id


def store_batch(service, name, members):
    """Each member is a point, with a result or the reason for its failure."""
    spec = spec_of(next(outcome for _, outcome in members if not isinstance(outcome, str)))
    planned = [PlannedMember(point, spec, each if isinstance(each, str) else None) for point, each in members]
    with service.writing() as session:
        batch_id = add_batch(session, name=name, members=planned)
        for job in session.query(JobRow).filter_by(batch_id=batch_id, status="queued").all():
            job.status = "succeeded"
            StoredExploration.save(session, job_id=job.id, result=members[job.position][1])
    return batch_id


def explore_with_odd_names():
    """A result and its calibrations, with markup or a formula wherever a user can put text."""
    stage = {"name": PIPE, "description": SCRIPT, "space": "rsa-blocks", "operation": "public", "data_bits": 512}
    workload = Workload.model_validate({"name": SCRIPT, "description": PIPE, "stages": [stage]})
    target = with_fields(load_target("handset"), {"clock_hz": 100_000_000}).model_copy(update={"name": FORMULA})
    calibrations = []
    options = Options(seed=7, verify=1, axes={"algorithm": [2, 4], "block_bits": [512], "radix": [32]})
    return explore(workload, target, options, on_calibration=calibrations.append), calibrations


def enlarged(result, row_count, stage_count=1):
    """Its first stage, copied along one more axis with scattered figures. No real space is needed this large."""
    stage, random = result.stages[0], Random(1)
    copies = range(-(-row_count // len(stage.ranking)))
    axis = Axis("copy", "Copy", "", tuple(Choice(number, f"Copy {number}") for number in copies))

    def copied(row, number):
        if number == 0:
            return replace(row, parameters=row.parameters | {"copy": 0})
        cycles = round(row.estimated_cycles * random.uniform(1.1, 3))
        return replace(
            row,
            config=f"{row.config}-copy{number}",
            program=f"{row.config}-copy{number}",
            parameters=row.parameters | {"copy": number},
            estimated_cycles=cycles,
            simulated_cycles=None,
            estimated_time_ms=result.milliseconds(cycles),
            ram_bytes=round(row.ram_bytes * random.uniform(0.5, 3)),
            code_bytes=round(row.code_bytes * random.uniform(0.5, 3)),
        )

    rows = sorted(
        [copied(row, number) for number in copies for row in stage.ranking][:row_count], key=lambda row: row.cycles
    )
    ranking = tuple(replace(row, rank=rank) for rank, row in enumerate(rows, 1))
    large = replace(
        stage,
        axes=(*stage.axes, axis),
        ranking=ranking,
        winner=ranking[0],
        conventional=next(row for row in ranking if row.config == stage.conventional.config),
        configuration_count=len(ranking),
        program_count=len({row.program for row in ranking}),
    )
    return replace(result, stages=tuple(replace(large, name=f"stage-{number}") for number in range(stage_count)))
