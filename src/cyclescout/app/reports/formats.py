"""The formats of reports. The command, the API and the dashboard's buttons all follow this table."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from cyclescout.app.reports import document, html, markdown, spreadsheet
from cyclescout.app.reports.matrix import BatchResults
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.common.errors import InputError, unknown_name

Reported = StoredExploration | BatchResults | StoredStudy | StoredMeasurement


@dataclass(frozen=True, slots=True)
class Report:
    file_name: str
    media_type: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    """Also the extension of its files."""
    title: str
    purpose: str
    media_type: str
    of_exploration: Callable[[StoredExploration], bytes]
    of_batch: Callable[[BatchResults], bytes]
    of_study: Callable[[StoredStudy], bytes]
    of_measurement: Callable[[StoredMeasurement], bytes]

    def report(self, subject: Reported) -> Report:
        if isinstance(subject, BatchResults):
            names, content = (subject.batch.name or "batch", subject.batch.id), self.of_batch(subject)
        elif isinstance(subject, StoredStudy):
            names, content = (f"study-{subject.target}", subject.id), self.of_study(subject)
        elif isinstance(subject, StoredMeasurement):
            names, content = (f"{subject.workload}-{subject.target}", subject.id), self.of_measurement(subject)
        else:
            names, content = (f"{subject.workload}-{subject.target}", subject.id), self.of_exploration(subject)
        return Report(f"{'-'.join(map(file_stem, names))}.{self.name}", self.media_type, content)


FORMATS = {
    name: Format(
        name, title, purpose, media_type, module.of_exploration, module.of_batch, module.of_study, module.of_measurement
    )
    for name, title, purpose, media_type, module in (
        ("html", "HTML", "One file for a design review; prints to PDF", "text/html", html),
        ("md", "Markdown", "For a pull request", "text/markdown", markdown),
        ("csv", "CSV", "For a spreadsheet", "text/csv", spreadsheet),
        ("json", "JSON", "For scripts", "application/json", document),
    )
}
C_FORMAT = "c"
"""The exported code, which `firmware.py` makes."""
CONFIG_FORMAT = "config"
"""A library's header, which `library_header.py` gives."""
FORMAT_NAMES = (*FORMATS, C_FORMAT, CONFIG_FORMAT)


def format_named(name: str) -> Format:
    """By its name or its title, in any case."""
    for listed in FORMATS.values():
        if name.strip().lower() in (listed.name, listed.title.lower()):
            return listed
    if (lowered := name.strip().lower()) in (C_FORMAT, CONFIG_FORMAT):
        raise InputError(f"The format {lowered} is for one exploration, not for a batch, a study or a measurement.")
    raise unknown_name("format", name, FORMAT_NAMES)


def file_stem(name: str) -> str:
    """Safe in a header, in a shell and on any file system."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name)[:64].strip("-").lower() or "unnamed"
