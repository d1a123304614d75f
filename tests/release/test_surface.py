"""Python's names, commands, flags and built-in names are kept."""

import re
from dataclasses import dataclass

import pytest
import typer
from typer.main import get_command

from tests.release import surface
from tests.release.surface import MANUAL, breaking_changes, command_facts, python_facts


def test_all_that_a_release_offered_is_still_there(release):
    assert breaking_changes(set((release / "surface.txt").read_text().splitlines()), surface.facts()) == []


def test_the_manual_names_what_is_public_and_its_examples_use_nothing_else():
    public = {name: set(module.__all__) for name, module in surface.modules().items()}
    assert set().union(*public.values()) - set(re.findall(r"`(\w+)", MANUAL.read_text())) == set()
    for page in (*MANUAL.parent.glob("*.md"), MANUAL.parents[1] / "README.md"):
        for module, names in re.findall(r"(?m)^from (cyclescout\S*) import (.*)", page.read_text()):
            assert set(names.split(", ")) <= public.get(module, set()), page.name


def python_changes(signature="target: str, seed: int = 1", field="cycles: int", name="explore"):
    def facts(signature, field, name):
        names = {"dataclass": dataclass, "__name__": __name__}
        exec(f"@dataclass\nclass Row:\n  {field}\ndef {name}({signature}) -> list[Row]: ...", names)
        return set(python_facts({name: names[name]}))

    return breaking_changes(facts(*python_changes.__defaults__), facts(signature, field, name))


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ({"name": "search"}, "No longer: explore exists"),
        ({"signature": "core: str, seed: int = 1"}, "No longer: explore takes target"),
        ({"signature": "target: int, seed: int = 1"}, "No longer: explore takes target as str"),
        ({"signature": "target: str, *, seed: int = 1"}, "No longer: explore takes seed in place 1"),
        ({"signature": "target: str, seed: int = 2"}, "No longer: explore takes seed, by default 1"),
        ({"signature": "target: str, seed: int = 1, *, bits: int"}, "Newly: explore requires bits"),
        ({"field": "count: int"}, "No longer: Row.cycles gives int"),
        ({"field": "cycles: int | None"}, "No longer: Row.cycles is never None"),
    ],
)
def test_a_breaking_change_in_python_is_found(change, finding):
    assert finding in python_changes(**change)


def test_additions_in_python_pass():
    assert python_changes("target: str | int = '', seed: int = 1, bits: int = 0", "cycles: int; rank: int") == []


def test_a_breaking_change_of_a_command_is_found():
    def facts(function):
        app = typer.Typer(add_completion=False)
        app.command()(function)
        return set(command_facts(get_command(app), "show"))

    def before(path: str, top: int = 5, json: bool = False): ...
    def grown(file: str, top: int = 5, json: bool = False, stage: str = ""): ...
    def broken(path: str, stage: str, top: int = 3): ...

    assert breaking_changes(facts(before), facts(grown)) == []
    assert set(breaking_changes(facts(before), facts(broken))) >= {
        "No longer: show takes --json alone",
        "No longer: show takes --top, by default 5",
        "Newly: show requires argument-2",
    }
