"""The format `config`: a library's best settings, as its own header."""

from cyclescout.app.reports.formats import CONFIG_FORMAT, Report, Reported
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.specs import ExportChoice
from cyclescout.common import units
from cyclescout.common.errors import InputError, unknown_name

MEDIA_TYPE = "text/plain"


def is_config(format_name: str | None) -> bool:
    return (format_name or "").strip().lower() == CONFIG_FORMAT


def header_of(
    subject: Reported, library: str | None, choice: ExportChoice, undeployable_hint: str, over_limits_hint: str
) -> Report:
    """The hints say how a user agrees to what would be refused."""
    if choice.stages or choice.configs:
        raise InputError("A library's header serves all stages, so it takes no stage and no config.")
    alternatives = subject.result.alternatives if isinstance(subject, StoredExploration) else ()
    tuned = {found.name: (found.header, found.ranking[0]) for found in alternatives if found.header and found.ranking}
    if not tuned:
        raise InputError("The format config is for an exploration that ranked a library. Explore with one.")
    if library is None and len(tuned) > 1:
        raise InputError(
            f"This exploration ranked {units.listed(list(tuned))}. Name the library whose header you want."
        )
    if (name := library or next(iter(tuned))) not in tuned:
        raise unknown_name("library", name, tuned)
    header, best = tuned[name]
    if not best.deployable and not choice.allow_undeployable:
        causes = " ".join(best.warnings)
        raise InputError(
            f"The best settings of {name} must not be shipped. {causes} Give {undeployable_hint} to have them."
        )
    if best.broken_limits and not choice.allow_over_limits:
        causes = " ".join(best.broken_limits)
        raise InputError(f"No settings of {name} fit. {causes} Give {over_limits_hint} to have the nearest.")
    return Report(header.file_name, MEDIA_TYPE, header.text.encode())
