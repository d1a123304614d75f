"""What programs may rely on besides the routes, as one fact a line: Python's names, commands, and built-in names."""

import inspect
import json
import re
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel
from typer.main import get_command
from typer.testing import CliRunner

from cyclescout.app.cli.main import app
from cyclescout.common.cache import digest
from cyclescout.explorer.keys.kinds import Key, key_kinds
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import all_configurations
from cyclescout.explorer.workloads import builtin_workloads
from cyclescout.families.ciphers.swipe import SwipeSweep
from cyclescout.native.targets import builtin_targets
from tests.support import keys
from tests.support.boards import SMALL_BITS

MODULES = ("cyclescout.explorer", "cyclescout.explorer.analysis", "cyclescout.export")
MANUAL = Path(__file__).parents[2] / "docs" / "python.md"
_PRIVATE_FIELDS = ("Bench.stimuli", "Bench.operations", "StageResult.call_graphs")
_SAMPLED = {"modern": "01", "rsa-blocks": "10", "tls-records": "20"} | dict.fromkeys(("ed25519", "p256", "p384"), "04")
"""Of a large space, the ids whose hashes lie below this. A new id does not change that sample."""
_REQUIRES = " requires "


def breaking_changes(old, new):
    """A fact must stay true, but a requirement may go; and what was there gains none."""
    subjects = {fact.partition(" ")[0] for fact in old}
    lost = [f"No longer: {fact}" for fact in sorted(old - new) if _REQUIRES not in fact]
    added = [fact for fact in sorted(new - old) if _REQUIRES in fact and fact.partition(" ")[0] in subjects]
    return lost + [f"Newly: {fact}" for fact in added]


def facts(released=""):
    """A field that was released may have become a property."""
    public = {f"{name}.{item}": getattr(module, item) for name, module in modules().items() for item in module.__all__}
    public["cyclescout/swipe"] = SwipeSweep  # What that command prints.
    members = set(re.findall(r"`([A-Z]\w+\.\w+)", MANUAL.read_text()))
    members |= set(re.findall(r"(?m)^([A-Z]\w+\.\w+) exists", released))
    return {
        *python_facts(public, members),
        *command_facts(get_command(app), "cyclescout"),
        *_name_facts(),
        *_json_facts(),
    }


def modules():
    return {name: import_module(name) for name in MODULES}


def python_facts(public, members=()):
    """Of the public names and all classes that they lead to: every field, and those other members that are named."""
    classes = set()
    for name, value in public.items():
        yield f"{name} exists"
        if inspect.isclass(value):
            classes.add(value)
        else:
            yield from _function_facts(name.rpartition(".")[2], value, classes)
    done = set()
    while left := classes - done:
        done.add(kind := left.pop())
        named = [item.partition(".")[2] for item in members if item.startswith(f"{kind.__name__}.")]
        yield from _class_facts(kind, named, classes)


def _function_facts(name, function, classes):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"{name} takes {parameter.name}"
        if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} in place {place}"
        if parameter.default is parameter.empty:
            yield f"{name}{_REQUIRES}{parameter.name}"
        elif not callable(parameter.default):
            yield f"{name} takes {parameter.name}, by default {parameter.default!r}"
    classes.update(_classes_in(*get_type_hints(function).values()))


def _class_facts(kind, members, classes):
    name = kind.__name__
    if issubclass(kind, BaseException):
        yield from (f"{name} is caught as {base.__name__}" for base in kind.__mro__[1:-2])
    elif issubclass(kind, BaseModel):
        for key, field in kind.model_fields.items():
            classes.update(_classes_in(field.annotation))
            yield f"{name} takes {key}"
            if field.is_required():
                yield f"{name}{_REQUIRES}{key}"
            elif isinstance(field.default, bool | int | float | str | None):
                yield f"{name} takes {key}, by default {field.default!r}"
    elif is_dataclass(kind):
        hints = get_type_hints(kind)
        for field in (field for field in fields(kind) if f"{name}.{field.name}" not in _PRIVATE_FIELDS):
            classes.update(_classes_in(hints[field.name]))
            yield f"{name}.{field.name} exists"
    for member in set(members) - {*getattr(kind, "model_fields", ()), *getattr(kind, "__dataclass_fields__", ())}:
        found = inspect.getattr_static(kind, member, None)
        if getter := getattr(found, "fget", None) or getattr(found, "func", None):
            classes.update(_classes_in(get_type_hints(getter)["return"]))
            yield f"{name}.{member} exists"
        elif found:
            yield from _function_facts(f"{name}.{member}", getattr(kind, member), classes)


def _classes_in(*hints):
    for hint in hints:
        if hint is Key:
            yield from (form for kind in key_kinds() for form in kind.forms)
        elif inspect.isclass(hint) and hint.__module__.startswith("cyclescout."):
            yield hint
        yield from _classes_in(*get_args(hint))


def command_facts(command, name):
    yield f"{name} exists"
    arguments = [item for item in command.params if item.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [f"argument-{arguments.index(parameter) + 1}"] if parameter in arguments else parameter.opts
        for spelling in spellings:
            kind = "alone" if getattr(parameter, "is_flag", False) else "with a value"
            yield f"{name} takes {spelling} {kind}"
            if parameter.multiple or parameter.nargs == -1:
                yield f"{name} takes {spelling} many times"
            if parameter.required:
                yield f"{name}{_REQUIRES}{spelling}"
            elif parameter.default is not None:
                yield f"{name} takes {spelling}, by default {parameter.default}"
            yield from (
                f"{name} takes {spelling} as {choice!r}" for choice in _choices(parameter.type_descriptor.annotation)
            )
    for word, inner in getattr(command, "commands", {}).items():
        yield from command_facts(inner, f"{name}/{word}")


def _choices(hint):
    return (
        get_args(hint) if get_origin(hint) is Literal else [one for inner in get_args(hint) for one in _choices(inner)]
    )


def _json_facts():
    """Of the commands whose JSON is neither the API's nor a public class."""
    with TemporaryDirectory() as folder:
        Path(folder, "key.pem").write_bytes(keys.pem(keys.certificate("leaf", keys.rsa_key())))
        for arguments in (
            "space ssl-handset",
            "calibrate --target handset",
            f"key {folder}/key.pem",
            f"key {folder}/key.pem --chain",
            f"bench export {folder}/bench --bits {SMALL_BITS}",
        ):
            ran = CliRunner().invoke(app, [*arguments.split(), "--json"], catch_exceptions=False)
            yield from (f"cyclescout/{arguments.split()[0]} prints {item}" for item in _paths(json.loads(ran.stdout)))


def _paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _paths(inner, f"{path}[]")


def _name_facts():
    yield from (f"target/{target.name} exists" for target in builtin_targets())
    for workload in builtin_workloads():
        yield from (f"workload/{workload.name} has the stage {stage.name}" for stage in workload.stages)
        for name, setting in workload.settings.items():
            yield f"workload/{workload.name} takes {name}, by default {setting.default!r}"
            yield from (f"workload/{workload.name} takes {name} as {item!r}" for item in setting.choices or ())
    for name, space in SPACES.items():
        yield from (f"space/{name} takes {axis.name} as {item.value!r}" for axis in space.axes for item in axis.choices)
        yield from (f"space/{name} takes the key {key}" for key in space.stage_type.model_fields)
        every = [item.config for item in all_configurations(space)]
        yield from (f"space/{name} has {item}" for item in every if digest(item) < _SAMPLED.get(name, "g"))
