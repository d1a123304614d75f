"""What was asked, with the defaults that the user did not see."""

import shlex
from collections.abc import Iterator

from cyclescout.common import units
from cyclescout.explorer.keys import keys_in
from cyclescout.explorer.options import Options
from cyclescout.explorer.results import Exploration
from cyclescout.explorer.workloads.scopes import without_number
from cyclescout.explorer.workloads.settings import as_typed

_SOURCES = {"--key": "from your key", "--chain": "from the chain", "seed": "generated"}
_OBJECTIVES = {"ram": "RAM", "code": "code", "energy": "energy"}


def settings_of(result: Exploration) -> list[str]:
    """The clock, and each setting but the minor ones that the user left alone."""
    made = result.provenance
    minor = {name for name, setting in made.workload.get("settings", {}).items() if setting.get("is_minor")}
    unsaid = (minor - made.options.settings.keys()) | _overruled_settings(result)
    settings = (f"{name}={as_typed(value)}" for name, value in made.settings.items() if name not in unsaid)
    return [units.megahertz(result.clock_hz), *settings]


def question_of(result: Exploration) -> tuple[str, ...]:
    """Its first sentence has the settings."""
    options = result.provenance.options
    said = [f"{', '.join(settings_of(result))}."]
    if keys := list(_keys(result)):
        said.append(f"Keys: {'; '.join(keys)}.")
    said.append(f"Limits: {', '.join(_limits(options)) or 'none'}.")
    if options.objective in _OBJECTIVES:
        said.append(f"The objective is the least {_OBJECTIVES[options.objective]}.")
    if options.axes:
        axes = (f"{name}={','.join(map(str, values))}" for name, values in options.axes.items())
        said.append(f"Only rows with {units.listed(list(axes))}.")
    if gcc := result.provenance.gcc:
        said.append(f"Compiled with {gcc}.")
    if cflags := result.provenance.cflags:
        said.append(f"Your compiler flags: {shlex.join(cflags)}.")
    if options.include_unsafe:
        said.append("Rows that leak secrets are included.")
    return tuple(said)


def _overruled_settings(result: Exploration) -> set[str]:
    """Those whose value no stage used, since the user's keys and certificates decided in their place."""
    stated = result.provenance.workload.get("stages", ())
    sources: dict[str, set[str]] = {}
    for stage in stated:
        if stage.get("chosen_by"):
            copies = (used for used in result.inputs if stage["name"] in (used.stage, without_number(used.stage)))
            sources.setdefault(stage["chosen_by"], set()).update(used.source for used in copies)
        if result.provenance.options.chain and stage.get("key_from") == "chain" and stage.get("repeat"):
            sources[stage["repeat"]] = {"--chain"}
    return {setting for setting, found in sources.items() if found and "seed" not in found}


def _keys(result: Exploration) -> Iterator[str]:
    if not result.inputs:
        yield from _keys_as_given(result.provenance.options)
        return
    users: dict[tuple[int, str, str], list[str]] = {}
    for used in result.inputs:
        if used.key_bits or used.source != "seed":
            users.setdefault((used.key_bits or 0, used.parameter_set, used.source), []).append(used.stage)
    if any(stage.rival_for for stage in result.stages) and len(users) > 1:
        yield f"generated, of {units.listed([str(bits) for bits in sorted({key[0] for key in users})])} bits"
        return
    for (bits, parameter_set, source), stages in users.items():
        # Generated keys on curves are not listed, so the user's one key need not be that of every stage.
        is_the_only_key = len(users) == 1 and (source == "seed" or len(stages) == len(result.inputs))
        where = "" if is_the_only_key else f" for {units.listed(stages)}"
        key = f"{bits} bits ({parameter_set})" if bits else parameter_set
        yield f"{key}, {_SOURCES[source]}{where}"


def _keys_as_given(options: Options) -> Iterator[str]:
    """A result of release 0.1.0 does not record what each stage used."""
    yield from (f"your {key.description}" for key in keys_in(options.key))
    if options.chain:
        yield f"the chain of {options.chain.subject}"
    if options.bits and not options.key:
        yield f"{options.bits} bits, generated"


def _limits(options: Options) -> Iterator[str]:
    if options.max_ram_bytes:
        yield f"{options.max_ram_bytes:,} bytes of RAM"
    if options.max_code_bytes:
        yield f"{options.max_code_bytes:,} bytes of flash"
    if options.deadline_ms:
        yield f"{options.deadline_ms:,.15g} ms for one operation"
    if options.max_total_ms:
        yield f"{options.max_total_ms:,.15g} ms in all"
