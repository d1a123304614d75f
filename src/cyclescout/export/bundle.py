"""Puts an export's files together."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib.metadata import distribution
from typing import Any

from cyclescout.explorer.results import Exploration, Provenance, Row
from cyclescout.export.c_files import c_files, case_sources, library_sources, rendered_parts
from cyclescout.export.choice import choose_rows
from cyclescout.export.figures import Figures, code_bytes, row_figures, simulate_stages
from cyclescout.export.interfaces import interface_for
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.limits import OverLimitsError, broken_limits, shipped_size
from cyclescout.export.linking import timed_image
from cyclescout.export.psa_driver import PsaDriver
from cyclescout.export.sources import defined_symbols, helper_files
from cyclescout.export.templating import template
from cyclescout.export.toolchain import Toolchain
from cyclescout.export.wiping import EXPLORED_BUILD, wipe_files
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.firmware import link_files
from cyclescout.native.toolchain.own_flags import using_recorded_flags

MANIFEST = "manifest.json"
_BUILD_FILES = ("README.md.j2", "Makefile.j2", "CMakeLists.txt.j2")
_CONSTANT_TIME_WORDS = {
    "passed": "passed the test on the simulator",
    "failed": "**failed** the test on the simulator",
    "untested": "untested",
    "no-secret": "not needed, as nothing is secret",
}


@dataclass(frozen=True)
class Bundle:
    files: dict[str, str]
    """By relative path."""
    rows: dict[str, Row]
    figures: dict[str, Figures]
    """Both by stage."""
    notes: tuple[str, ...] = ()
    broken_limits: tuple[str, ...] = ()


def export_c(
    exploration: Exploration,
    configs: Mapping[str, str | None] | None = None,
    *,
    allow_undeployable: bool = False,
    allow_over_limits: bool = False,
) -> Bundle:
    """The winners of all stages, or the stages in `configs`, each with the row named there or, for None, its winner.

    On a simulated target, each row is tested for constant time, and the files are built and simulated.
    """
    with using_recorded_flags(exploration.provenance.cflags):
        return _bundle(exploration, configs or {}, allow_undeployable, allow_over_limits)


def _bundle(
    exploration: Exploration, configs: Mapping[str, str | None], allow_undeployable: bool, allow_over_limits: bool
) -> Bundle:
    made = exploration.provenance
    core = made.checked_core()
    simulator = Simulator(core) if core else None
    chosen = choose_rows(exploration, configs, simulator, allow_undeployable=allow_undeployable)
    broken = broken_limits(exploration, chosen, core)
    if broken and not allow_over_limits:
        raise OverLimitsError(f"This code breaks the exploration's limits. {' '.join(broken)}")
    stages = [interface_for(row) for row in chosen]

    build = Toolchain.of(simulator.target) if simulator else Toolchain.measured_with(made.compiler, made.compiler_flags)
    figures, total_code_bytes, helpers = {stage.name: row_figures(stage) for stage in stages}, None, {}
    files = c_files(stages, figures)
    wipes = wipe_files(files, stages, core)
    files |= wipes
    sources, cases = library_sources(files), case_sources(files)
    if simulator:
        image = link_files(simulator.target, files, [*sources, *cases], flags=[EXPLORED_BUILD])
        figures = simulate_stages(stages, timed_image(stages, files, simulator.target), simulator.target)
        files = c_files(stages, figures) | wipes
        ours = [name for name in image.by_name if name.startswith("cyclescout_") and _is_public(name, files)]
        total_code_bytes = code_bytes(image, [*ours, *(stage.entry for stage in stages)])
        defined = (name for stage in stages for name in defined_symbols(stage.run.build, stage.library))
        # A file also defines variants for instructions that the target lacks, which its build leaves out.
        used = filter(image.by_name.__contains__, defined)
        helpers = {f"src/helpers/{name}": text for name, text in helper_files(image, [*ours, *used]).items()}

    notes, driver = tuple(_notes(made, build)), PsaDriver(stages)
    context: dict[str, Any] = {
        "stages": stages,
        "figures": figures,
        "readme_parts": rendered_parts(stages, lambda stage: stage.readme_parts) + driver.readme_parts(),
        "workload": exploration.workload,
        "target": exploration.target,
        "clock_hz": exploration.clock_hz,
        "version": distribution("cyclescout").version,
        "verdict": exploration.verdict,
        "is_as_judged": [row.row.config for row in chosen] == [stage.winner.config for stage in exploration.stages],
        "broken_limits": broken,
        "shipped": shipped_size(chosen, simulator.target) if simulator else None,
        "build": build,
        "code_in": core.code_in if core else None,
        "is_simulated": simulator is not None,
        "notes": notes,
        "constant_time_words": _CONSTANT_TIME_WORDS,
        "total_code_bytes": total_code_bytes,
        "sources": sources,
        "case_sources": cases,
        "helpers": [path for path in helpers if path.endswith(".c")],
        "wipes_stack": bool(wipes),
    }
    files |= helpers | driver.files()
    files |= {file.exported_path: file.render(**context) for file in map(template, _BUILD_FILES)}
    files["LICENSE"] = distribution("cyclescout").read_text("licenses/LICENSE") or "MIT\n"
    files[MANIFEST] = _manifest(files, stages, context)
    return Bundle(dict(sorted(files.items())), {stage.name: stage.row for stage in stages}, figures, notes, broken)


def _notes(made: Provenance, build: Toolchain) -> Iterator[str]:
    if made.compiler != build.compiler:
        remedy = f" To use that one, export with --gcc {made.gcc}." if made.gcc else ""
        yield f"The ranking was made with another compiler, {made.compiler}, so its winners may not win here.{remedy}"
    if made.cflags != build.own_flags:
        flags = f"with the flags {build.for_shell(made.cflags)}" if made.cflags else "without your flags"
        yield f"The ranking was made {flags}, so its winners may not win here."


def _is_public(symbol: str, files: Mapping[str, str]) -> bool:
    return any(symbol in text for path, text in files.items() if path.startswith("include/"))


def _manifest(files: Mapping[str, str], stages: Sequence[Interface], context: Mapping[str, Any]) -> str:
    def described(stage: Interface) -> dict[str, Any]:
        row = {name: getattr(stage.row, name) for name in ("config", "deployable", "warnings", "constant_time")}
        return {"name": stage.name, "symbol": stage.symbol, **row, **asdict(context["figures"][stage.name])}

    shipped, in_ram = context["shipped"], context["code_in"] == "ram"
    manifest = {
        "verdict": asdict(context["verdict"]),
        "broken_limits": context["broken_limits"],
        "shipped_code_bytes": shipped and shipped.code_bytes,
        "shipped_ram_bytes": shipped and max(shipped.ram_bytes.values()) + (shipped.code_bytes if in_ram else 0),
        **{name: context[name] for name in ("workload", "target", "clock_hz", "code_in")},
        "cyclescout_version": context["version"],
        "compiler": context["build"].compiler,
        "compiler_flags": context["build"].flags,
        "notes": context["notes"],
        "stages": [described(stage) for stage in stages],
        "sha256": {path: sha256(text.encode()).hexdigest() for path, text in sorted(files.items())},
    }
    return json.dumps(manifest, indent=2) + "\n"
