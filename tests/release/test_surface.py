"""Python's names, commands, flags and built-in names are kept."""

import re

import typer
from typer.main import get_command

from tests.release import surface
from tests.release.surface import MANUAL, breaking_changes, command_facts, python_facts


def test_all_that_a_release_offered_is_still_there(release):
    released = (release / "surface.txt").read_text()
    assert breaking_changes(set(released.splitlines()), surface.facts(released)) == []


def test_the_manual_names_what_is_public_and_its_examples_use_nothing_else():
    public = {name: set(module.__all__) for name, module in surface.modules().items()}
    assert set().union(*public.values()) - set(re.findall(r"`(\w+)", MANUAL.read_text())) == set()
    for page in (*MANUAL.parent.glob("*.md"), MANUAL.parents[1] / "README.md"):
        for module, names in re.findall(r"(?m)^from (cyclescout\S*) import (.*)", page.read_text()):
            assert set(names.split(", ")) <= public.get(module, set()), page.name


def test_a_breaking_change_is_found_and_an_addition_passes():
    def facts(function):
        app = typer.Typer(add_completion=False)
        app.command()(function)
        return {*command_facts(get_command(app), "cyclescout/show"), *python_facts({"show": function})}

    def before(path: str, top: int = 5, json: bool = False): ...
    def grown(path: str, top: int = 5, json: bool = False, stage: str = ""): ...
    def broken(path: str, stage: str, top: int = 3): ...

    assert breaking_changes(facts(before), facts(grown)) == []
    assert set(breaking_changes(facts(before), facts(broken))) >= {
        "No longer: cyclescout/show takes --json alone",
        "No longer: cyclescout/show takes --top, by default 5",
        "Newly: cyclescout/show requires argument-2",
        "No longer: show takes top in place 1",
        "Newly: show requires stage",
    }
