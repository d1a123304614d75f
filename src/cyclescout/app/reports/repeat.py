"""How to ask for an exploration or a study again, from a shell."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import tomli_w

from cyclescout.explorer import Exploration, Options
from cyclescout.explorer.boards.schema import is_board
from cyclescout.explorer.host import is_host
from cyclescout.explorer.study import Study, StudyOptions
from cyclescout.explorer.study.options import PAPER_BASELINE, PAPER_TARGETS
from cyclescout.explorer.workloads import builtin_workloads
from cyclescout.explorer.workloads.settings import as_typed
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


def recipe(runs: Iterable[tuple[Mapping[str, Any], Mapping[str, Any], Options, str | None]]) -> Recipe:
    """Each run is a workload and a target, as their TOML files would give them, its options, and its GCC if any.

    A workload or target that is not built in as it stands gets a file, except a board: its readings are too many.
    """
    names: dict[str, str] = {}

    def argument(kind: str, table: Mapping[str, Any], builtins: Callable[[], list[Any]]) -> str:
        if is_board(table) or is_host(table) or table in _tables(builtins):
            return str(table["name"])
        number = f"-{len(names) + 1}" if names else ""
        return names.setdefault(tomli_w.dumps(table), f"{kind}{number}.toml")

    commands = []
    for workload, target, options, gcc in runs:
        words = ["cyclescout", "explore", argument("workload", workload, builtin_workloads)]
        words += ["--target", argument("target", target, builtin_targets), *_flags(options)]
        commands.append(shlex.join([*words, "--gcc", gcc] if gcc else words))
    return Recipe("\n".join(commands), {name: text for text, name in names.items()})


def _flags(options: Options) -> list[str]:
    words = []
    for name, value in options.model_dump(mode="json", exclude_defaults=True).items():
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        if name in _FILES:
            words += [flag, _FILES[name]]
        elif name == "today":
            words += [word for each in today_words(options) for word in (flag, each)]
        elif isinstance(value, dict):
            words += [word for key, each in value.items() for word in (flag, f"{key}={_listed(each)}")]
        else:
            words += [flag] if value is True else [flag, str(value)]
    return words


def today_words(options: Options) -> list[str]:
    return [f"{stage}={cost.cycles or f'{cost.ms:.15g}ms'}" for stage, cost in options.today.items()]


def recipe_of(*results: Exploration) -> Recipe:
    made = (each.provenance for each in results)
    return recipe((each.workload, each.target, each.options, each.gcc) for each in made)


def circumstances(result: Exploration) -> list[tuple[str, str]]:
    """What else must be the same for the cycles to be."""
    made, key = result.provenance, result.provenance.options.key
    return [
        ("Seed", str(result.seed)),
        *([("Key", f"{key.kind.upper()}, {key.bits} bits")] if key else []),
        ("Cyclescout", made.cyclescout_version),
        ("Compiler", made.compiler),
        ("Flags", " ".join(made.compiler_flags)),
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


def _listed(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else as_typed(value)


@cache
def _tables(builtins: Callable[[], list[Any]]) -> list[dict[str, Any]]:
    return [each.model_dump(mode="json", exclude_none=True) for each in builtins()]
