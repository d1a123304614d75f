"""How to ask for an exploration, a study or a measurement again, from a shell."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import tomli_w

from cyclescout.explorer import Exploration, Options
from cyclescout.explorer.keys import KeySet, keys_in
from cyclescout.explorer.platforms.kinds import recorded_kind
from cyclescout.explorer.results import Provenance
from cyclescout.explorer.single_runs.measured import DEFAULT_MAX_CYCLES, MeasurementProvenance
from cyclescout.explorer.study.options import PAPER_BASELINE, PAPER_TARGETS, StudyOptions
from cyclescout.explorer.study.results import Study
from cyclescout.explorer.workloads import builtin_workloads
from cyclescout.explorer.workloads.settings import as_typed
from cyclescout.families.libraries.descriptor import builtin_names
from cyclescout.native.targets import builtin_targets

_FLAGS = {"axes": "--axis", "settings": "--set", "max_ram_bytes": "--max-ram", "max_code_bytes": "--max-code"}
"""Where an option's flag is not its own name."""
_FILES = {"key": "YOUR_KEY_FILE", "chain": "THEIR_CERTIFICATES_FILE"}
"""Only the user has these."""


@dataclass(frozen=True, slots=True)
class Recipe:
    command: str
    """A line for each run."""
    files: dict[str, str]
    """Those that the command reads, by name."""


def recipe(runs: Iterable[tuple[Mapping[str, Any], Mapping[str, Any], Options, Sequence[str]]]) -> Recipe:
    """Each run is a workload and a target, as their TOML files would give them, its options, and its compiler flags.

    A workload or target that is not built in as it stands gets a file, except a board: its readings are too many.
    """
    names: dict[str, str] = {}

    def argument(kind: str, table: Mapping[str, Any], builtins: Callable[[], list[Any]]) -> str:
        if table in _tables(builtins) or (kind == "target" and recorded_kind(table).basis == "measured"):
            return str(table["name"])
        number = f"-{len(names) + 1}" if names else ""
        return names.setdefault(tomli_w.dumps(table), f"{kind}{number}.toml")

    commands = []
    for workload, target, options, compiler_words in runs:
        words = ["cyclescout", "explore", argument("workload", workload, builtin_workloads)]
        words += ["--target", argument("target", target, builtin_targets), *_flags(options)]
        commands.append(shlex.join([*words, *compiler_words]))
    return Recipe("\n".join(commands), {name: text for text, name in names.items()})


def _flags(options: Options) -> list[str]:
    words = []
    for name, value in options.model_dump(mode="json", exclude_defaults=True).items():
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        if name in _FILES:
            words += [flag, _FILES[name]]
            if name == "key" and isinstance(options.key, KeySet) and not options.key.in_one_file:
                words += [word for key in options.key.keys[1:] for word in (flag, f"YOUR_{key.kind.upper()}_FILE")]
        elif name == "libraries":
            words += [word for library in value for word in ("--library", _library_words(library))]
        elif name == "today":
            words += [word for cost in today_words(options) for word in (flag, cost)]
        elif isinstance(value, dict):
            words += [word for key, item in value.items() for word in (flag, f"{key}={_listed(item)}")]
        else:
            words += [flag] if value is True else [flag, str(value)]
    return words


def _library_words(name: str) -> str:
    """Only the user has its source."""
    return f"{name}=ITS_FOLDER" if name in builtin_names() else f"DESCRIPTOR_OF_{name}.toml"


def today_words(options: Options) -> list[str]:
    return [f"{stage}={cost.cycles or f'{cost.ms:.15g}ms'}" for stage, cost in options.today.items()]


def recipe_of(*results: Exploration) -> Recipe:
    made = ((result.provenance, _header_words(result)) for result in results)
    return recipe((run.workload, run.target, run.options, [*_compiler_words(run), *more]) for run, more in made)


def _header_words(result: Exploration) -> list[str]:
    started = (found.name for found in result.alternatives if found.from_own_header)
    return [word for name in started for word in ("--library-header", f"{name}=YOUR_HEADER")]


def _compiler_words(made: Provenance) -> list[str]:
    words = ["--gcc", made.gcc] if made.gcc else []
    return [*words, f"--cflags={shlex.join(made.cflags)}"] if made.cflags else words


def circumstances(result: Exploration) -> list[tuple[str, str]]:
    """What else must be the same for the cycles to be."""
    made, key = result.provenance, result.provenance.options.key
    return [
        ("Seed", str(result.seed)),
        *(("Key", own.description) for own in keys_in(key)),
        ("Cyclescout", made.cyclescout_version),
        ("Compiler", made.compiler),
        ("Flags", shlex.join(made.compiler_flags)),
        ("Hash of the C sources", made.source_hash),
    ]


def study_recipe(study: Study) -> Recipe:
    files, names = {}, []
    for place, table in enumerate(study.provenance.targets):
        if table in _tables(builtin_targets):
            names.append(table["name"])
        else:
            names.append(f"target-{place}.toml" if place else "baseline.toml")
            files[names[-1]] = tomli_w.dumps(table)
    baseline, *targets = names
    words = ["cyclescout", "study", *["--baseline", baseline] * (baseline != PAPER_BASELINE)]
    if tuple(targets) != PAPER_TARGETS:
        # Without any --target, the usual ones would come back.
        words += [word for name in targets or [baseline] for word in ("--target", name)]
    usual = StudyOptions().model_dump(mode="json")
    for name, value in study.provenance.options.items():
        if value != usual.get(name):
            words += ["--kernel" if name == "kernels" else "--" + name.replace("_", "-"), _listed(value)]
    return Recipe(shlex.join(words), files)


def study_circumstances(study: Study) -> list[tuple[str, str]]:
    made = study.provenance
    return [
        ("Seed", str(made.options["seed"])),
        ("Cyclescout", made.cyclescout_version),
        ("Compiler", made.compiler),
        ("Hash of the C sources", made.source_hash),
    ]


def measurement_recipe(made: MeasurementProvenance) -> Recipe:
    call, is_builtin = made.call, made.target in _tables(builtin_targets)
    words = ["cyclescout", "measure", f"./{made.file_name}"]
    words += ["--target", made.target["name"] if is_builtin else "target.toml", "--function", call.function]
    words += [word for argument in call.arguments for word in ("--arg", argument)]
    words += [word for name in call.setup for word in ("--setup", name)]
    if call.expect is not None:
        words += ["--expect", call.expect]
    if call.max_cycles != DEFAULT_MAX_CYCLES:
        words += ["--max-cycles", str(call.max_cycles)]
    return Recipe(shlex.join(words), {} if is_builtin else {"target.toml": tomli_w.dumps(made.target)})


def measurement_circumstances(made: MeasurementProvenance) -> list[tuple[str, str]]:
    return [("Cyclescout", made.cyclescout_version), ("SHA-256 of the file", made.sha256)]


def _listed(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else as_typed(value)


@cache
def _tables(builtins: Callable[[], list[Any]]) -> list[dict[str, Any]]:
    return [builtin.model_dump(mode="json", exclude_none=True) for builtin in builtins()]
