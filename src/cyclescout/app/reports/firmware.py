"""The format `c`. Unlike a report it is of some rows, and never of a batch."""

from collections.abc import Sequence
from threading import Lock

from cyclescout.app.reports.formats import C_FORMAT, Report, file_stem
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.common.errors import InputError
from cyclescout.export import Bundle, NotDeployableError, export_c, zipped

MEDIA_TYPE = "application/zip"
_building = Lock()
"""An export compiles and simulates on all cores, so a server makes one at a time."""


def is_c(format_name: str | None) -> bool:
    return (format_name or "").strip().lower() == C_FORMAT


def bundle_of(stored: StoredExploration, stages: Sequence[str], configs: Sequence[str], override: str | None) -> Bundle:
    """A config is `ID` or `STAGE=ID`. `override` names the switch that the user left off, or is None if it is on."""
    names = list(stages) or [stage.name for stage in stored.result.stages]
    chosen: dict[str, str | None] = dict.fromkeys(names)
    for given in configs:
        stage, _, config = given.rpartition("=")
        if not stage and len(chosen) > 1:
            raise InputError(f"Say which stage the configuration is for, as in {names[0]}={config[:80]}.")
        chosen[stage or names[0]] = config
    try:
        with _building:
            return export_c(stored.result, chosen, allow_undeployable=override is None)
    except NotDeployableError as error:
        raise NotDeployableError(f"{error} To export it all the same, give {override}.") from None


def folder_name(stored: StoredExploration) -> str:
    return "-".join(map(file_stem, (stored.result.workload, stored.result.target, stored.id)))


def as_report(stored: StoredExploration, bundle: Bundle) -> Report:
    return Report(f"{folder_name(stored)}.zip", MEDIA_TYPE, zipped(bundle, folder_name(stored)))
