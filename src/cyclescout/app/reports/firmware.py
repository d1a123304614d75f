"""The format `c`. Unlike a report it is of some rows, and never of a batch."""

from cyclescout.app.reports.formats import C_FORMAT, Report, file_stem
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.specs import ExportChoice
from cyclescout.common.errors import InputError
from cyclescout.export import Bundle, NotDeployableError, OverLimitsError, export_c, zipped

MEDIA_TYPE = "application/zip"


def is_c(format_name: str | None) -> bool:
    return (format_name or "").strip().lower() == C_FORMAT


def bundle_of(stored: StoredExploration, choice: ExportChoice, undeployable_switch: str, limits_switch: str) -> Bundle:
    """A config is `ID` or `STAGE=ID`. A refusal names its switch as the user would give it."""
    names = list(choice.stages) or [stage.name for stage in stored.result.stages]
    chosen: dict[str, str | None] = dict.fromkeys(names)
    for given in choice.configs:
        stage, _, config = given.rpartition("=")
        if not stage and len(chosen) > 1:
            raise InputError(f"Say which stage the configuration is for, as in {names[0]}={config[:80]}.")
        chosen[stage or names[0]] = config
    try:
        return export_c(
            stored.result,
            chosen,
            allow_undeployable=choice.allow_undeployable,
            allow_over_limits=choice.allow_over_limits,
        )
    except (NotDeployableError, OverLimitsError) as error:
        switch = limits_switch if isinstance(error, OverLimitsError) else undeployable_switch
        raise type(error)(f"{error} To export it all the same, give {switch}.") from None


def folder_name(stored: StoredExploration) -> str:
    return "-".join(map(file_stem, (stored.result.workload, stored.result.target, stored.id)))


def as_report(stored: StoredExploration, bundle: Bundle) -> Report:
    return Report(f"{folder_name(stored)}.zip", MEDIA_TYPE, zipped(bundle, folder_name(stored)))
