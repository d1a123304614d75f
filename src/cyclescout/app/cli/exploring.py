"""Exploring from the command line, where a question that was asked before is answered from the cache."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from sqlalchemy.orm import Session

import cyclescout
from cyclescout.app.cli.storing import storing
from cyclescout.app.storage.calibrations import has_calibrations, save_calibration
from cyclescout.app.storage.database import Database
from cyclescout.app.storage.explorations import PackedExploration, StoredExploration
from cyclescout.app.storage.jobs import PackedSpec
from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.documents import validate
from cyclescout.explorer.options import Options
from cyclescout.explorer.platforms.kinds import AnyTarget
from cyclescout.explorer.results import Exploration, Timing
from cyclescout.explorer.workloads import Workload, workload_table
from cyclescout.macromodels.model import Calibration
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.firmware import build_fingerprint

_CACHE_KIND = "explorations"


@contextmanager
def explored(
    database: Database, workload: str, target: AnyTarget, options: Options, name: str | None, *, needs_rankings: bool
) -> Iterator[StoredExploration]:
    """As `computed`. An answer from the cache is stored whole too, but is unpacked only as far as it is needed."""
    started_at = datetime.now(UTC)
    # Checking a workload imports all the families of its stages, and one that has an answer has been checked.
    table = workload_table(workload)
    key = _cache_key(table, target, options)
    calibrations: list[Calibration] = []
    if key and (recalled := _recall(database, key, target.name)):
        spec, packed = recalled
        result = packed.unpacked() if needs_rankings else packed.summary
    else:
        spec, result = _explore(database, validate(Workload, table, workload), target, options, calibrations)
        packed = PackedExploration.of(result)
        if key:
            FileCache().keep(_CACHE_KIND, key, pickle.dumps((spec, packed)))

    def save(session: Session, job_id: str) -> None:
        # In one order, so that commands that store together cannot each hold what the other waits for.
        for calibration in sorted(calibrations, key=lambda calibration: calibration.id):
            save_calibration(session, calibration=calibration, target=target.name)
        packed.save(session, job_id=job_id)

    with storing(database, StoredExploration, spec, result, started_at, name, save) as stored:
        yield stored


def _cache_key(workload: dict[str, Any], target: AnyTarget, options: Options) -> str | None:
    """Only a simulation of our own code follows from the question, the compiler and this package alone."""
    if options.libraries or not isinstance(target, Target):
        return None
    question = repr(workload), target.model_dump_json(), options.model_dump_json()
    package = version("cyclescout"), folder_digest(Path(cyclescout.__file__).parent)
    return digest(*question, build_fingerprint(target), *package)


def _recall(database: Database, key: str, target_name: str) -> tuple[PackedSpec, PackedExploration] | None:
    if (content := FileCache().find(_CACHE_KIND, key)) is None:
        return None
    spec, packed = pickle.loads(content)
    # Several databases may share one cache.
    with database.transaction() as session:
        if not has_calibrations(session, calibration_ids=packed.models, target=target_name):
            return None
    return spec, replace(packed, summary=replace(packed.summary, timing=Timing(0.0, 0.0, 0.0, 0.0)))


def _explore(
    database: Database, workload: Workload, target: AnyTarget, options: Options, used: list[Calibration]
) -> tuple[PackedSpec, Exploration]:
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.storage.cache import DatabaseCache
    from cyclescout.app.storage.specs import ExplorationSpec
    from cyclescout.explorer import explore

    gc.freeze()  # What was imported is no garbage, and is most of what a collection would look through.
    with ProgressBars() as bars:
        result = explore(
            workload,
            target,
            options,
            cache=DatabaseCache(database),
            progress=bars,
            on_calibration=used.append,
            on_leaders=None if bars.disable else bars.show_leaders,
        )
    gc.unfreeze()
    return ExplorationSpec(workload=workload, target=target, options=options).packed(), result
