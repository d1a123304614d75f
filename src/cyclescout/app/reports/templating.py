"""The Jinja environment, and the assets that a single-file report carries."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json

from cyclescout.app.reports import overview, repeat, study_tables, summary
from cyclescout.app.reports.alternatives import alternative_tables
from cyclescout.app.reports.charts import rankings, studies
from cyclescout.app.reports.charts.messages import length_charts
from cyclescout.app.reports.columns import filled_columns
from cyclescout.app.reports.matrix import coordinate_text
from cyclescout.app.reports.messages import message_tables
from cyclescout.app.reports.schemes import scheme_table
from cyclescout.app.reports.wire import wire_table
from cyclescout.common import units
from cyclescout.explorer.analysis import parameter_effects, varying_axes

ASSETS = Path(__file__).parent / "assets"
_TEMPLATES = Path(__file__).parent / "templates"
_FILTERS = (
    units.whole,
    units.decimal,
    units.percent,
    units.change,
    units.factor,
    units.duration,
    units.megahertz,
    units.moment,
    units.counted,
    units.some_of,
)


@dataclass(frozen=True, slots=True)
class Embedded:
    style: Markup
    script: Markup
    policy: str


@cache
def embedded() -> Embedded:
    def joined(*names: str) -> str:
        return "\n".join((ASSETS / name).read_text(encoding="utf-8") for name in names)

    font = base64.b64encode((ASSETS / "vendor/inter.woff2").read_bytes()).decode()
    style = joined("base.css", "parts.css").replace("vendor/inter.woff2", f"data:font/woff2;base64,{font}")
    licences = joined("vendor/echarts.LICENSE", "vendor/inter.LICENSE").replace("*/", "* /")
    script = f"/*\n{licences}*/\n{joined('vendor/echarts.min.js', 'charts.js')}"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; font-src data:; img-src data:"
    )
    return Embedded(Markup(style), Markup(script), policy)


def log_share(value: float, least: float, most: float) -> float:
    """Where a value lies from `least` (0) to `most` (1), on a logarithmic scale."""
    return log(value / least) / log(most / least) if most > least > 0 else 0.0


def new_environment(*folders: Path) -> Environment:
    """Knows the reports' templates and those in `folders`."""
    environment = Environment(
        loader=FileSystemLoader([*folders, _TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.policies["json.dumps_function"] = lambda value, **_: to_json(value).decode()
    environment.filters.update({write.__name__: write for write in _FILTERS}, coordinate=coordinate_text)
    helpers = (embedded, filled_columns, length_charts, log_share, message_tables, parameter_effects, varying_axes)
    environment.globals.update({helper.__name__: helper for helper in (*helpers, alternative_tables)})
    environment.globals.update(scheme_table=scheme_table, wire_table=wire_table)
    environment.globals.update(overview=overview, rankings=rankings, repeat=repeat, summary=summary)
    environment.globals.update(study_charts=studies, study_tables=study_tables)
    return environment


_ENVIRONMENT = new_environment()


def render(template: str, **context: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(context)
