"""Puts an export's files together."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib.metadata import distribution
from typing import Any

from cyclescout.explorer.boards.schema import target_or_board
from cyclescout.explorer.host import is_host
from cyclescout.explorer.results import Exploration, Provenance, Row
from cyclescout.export.choice import choose_rows
from cyclescout.export.figures import Figures, build_files, code_bytes, row_figures, simulate_stages
from cyclescout.export.interfaces import interface_for
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.keyed import KeyedInterface
from cyclescout.export.sources import defined_symbols, helper_files
from cyclescout.export.templating import path_for, rendered
from cyclescout.export.toolchain import Toolchain
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target

MANIFEST = "manifest.json"
_TEST_PROGRAMS = ("test/known_answers.c", "test/timing.c", "test/host.c")
_COMMON = ("include/cyclescout.h.j2", "test/cases.h", "test/cases.c.j2", *_TEST_PROGRAMS)
_BUILD_FILES = ("README.md.j2", "Makefile.j2", "CMakeLists.txt.j2")
_UNKNOWN_STACK_BYTES = 1024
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


def export_c(
    exploration: Exploration, configs: Mapping[str, str | None] | None = None, *, allow_undeployable: bool = False
) -> Bundle:
    """The winners of all stages, or the stages in `configs`, each with the row named there or, for None, its winner.

    On a simulated target, each row is tested for constant time, and the files are built and simulated.
    """
    made = exploration.provenance
    target = None if is_host(made.target) else target_or_board(made.target, "The exploration's target")
    simulator = Simulator(target) if isinstance(target, Target) else None
    chosen = choose_rows(exploration, configs or {}, simulator, allow_undeployable=allow_undeployable)
    stages = [interface_for(each) for each in chosen]

    build = Toolchain.of(simulator.target) if simulator else Toolchain.measured_with(made.compiler, made.compiler_flags)
    notes = _notes(made, build)
    context = _context(exploration, stages) | {"build": build, "is_simulated": simulator is not None, "notes": notes}
    figures, total_code_bytes, helpers = {stage.name: row_figures(stage) for stage in stages}, None, {}
    files = _c_files(stages, context | {"figures": figures})
    sources = [path for path in files if path.startswith("src/") and path.endswith(".c")]
    cases = [path for path in files if path.startswith("test/") and path.endswith(".c") and path not in _TEST_PROGRAMS]
    if simulator:
        image = build_files(files, [*sources, *cases], simulator.target)
        figures = simulate_stages(stages, image, simulator.target)
        files = _c_files(stages, context | {"figures": figures})
        ours = [name for name in image.by_name if name.startswith("cyclescout_") and _is_public(name, files)]
        total_code_bytes = code_bytes(image, [*ours, *(stage.entry for stage in stages)])
        defined = (name for stage in stages for name in defined_symbols(stage.run.part, stage.library))
        # A file also defines variants for instructions that the target lacks, which its build leaves out.
        used = filter(image.by_name.__contains__, defined)
        helpers = {f"src/helpers/{name}": text for name, text in helper_files(image, [*ours, *used]).items()}

    context |= {"figures": figures, "total_code_bytes": total_code_bytes, "sources": sources, "case_sources": cases}
    context["helpers"] = [path for path in helpers if path.endswith(".c")]
    files |= helpers | {path_for(name): rendered(name, context) for name in _BUILD_FILES}
    files["LICENSE"] = distribution("cyclescout").read_text("licenses/LICENSE") or "MIT\n"
    files[MANIFEST] = _manifest(files, stages, context)
    return Bundle(dict(sorted(files.items())), {stage.name: stage.row for stage in stages}, figures, notes)


def _notes(made: Provenance, build: Toolchain) -> tuple[str, ...]:
    if made.compiler == build.compiler:
        return ()
    remedy = f" To use that one, export with --gcc {made.gcc}." if made.gcc else ""
    return (f"The ranking was made with another compiler, {made.compiler}, so its winners may not win here.{remedy}",)


def _context(exploration: Exploration, stages: Sequence[Interface]) -> dict[str, Any]:
    keyed = [stage for stage in stages if isinstance(stage, KeyedInterface)]
    operations = {stage.operation for stage in keyed}
    secret = [stage for stage in keyed if stage.operation != "rsa_public"] or keyed
    stacks = [each.ram_bytes - each.workspace_bytes for each in (stage.row for stage in secret) if each.ram_bytes]
    return {
        "workload": exploration.workload,
        "target": exploration.target,
        "clock_hz": exploration.clock_hz,
        "version": distribution("cyclescout").version,
        "stages": stages,
        "keyed": keyed,
        "plain": [stage for stage in stages if stage not in keyed],
        "operations": operations,
        "has_rsa": bool(operations - {"group_power"}),
        "wiped_stack_bytes": max(stacks, default=_UNKNOWN_STACK_BYTES),
        "constant_time_words": _CONSTANT_TIME_WORDS,
    }


def _c_files(stages: Sequence[Interface], context: Mapping[str, Any]) -> dict[str, str]:
    shared = {*_COMMON, *(name for stage in stages for name in stage.shared_templates)}
    files = {path_for(name): rendered(name, context) for name in shared}
    for stage in stages:
        files |= {f"src/{path}": text for path, text in stage.library.items()}
        files |= {path: rendered(name, {**context, "stage": stage}) for path, name in stage.own_templates.items()}
    return dict(sorted(files.items()))


def _is_public(symbol: str, files: Mapping[str, str]) -> bool:
    return any(symbol in text for path, text in files.items() if path.startswith("include/"))


def _manifest(files: Mapping[str, str], stages: Sequence[Interface], context: Mapping[str, Any]) -> str:
    def described(stage: Interface) -> dict[str, Any]:
        row = {name: getattr(stage.row, name) for name in ("config", "deployable", "warnings", "constant_time")}
        return {"name": stage.name, "symbol": stage.symbol, **row, **asdict(context["figures"][stage.name])}

    manifest = {
        **{name: context[name] for name in ("workload", "target", "clock_hz")},
        "cyclescout_version": context["version"],
        "compiler": context["build"].compiler,
        "compiler_flags": context["build"].flags,
        "notes": context["notes"],
        "stages": [described(stage) for stage in stages],
        "sha256": {path: sha256(text.encode()).hexdigest() for path, text in sorted(files.items())},
    }
    return json.dumps(manifest, indent=2) + "\n"
