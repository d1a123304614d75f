"""What the manual shows must fit the product. `test_walkthroughs` runs the README and the tutorial."""

import ast
import json
import re
import tomllib

import pytest
from typer.main import get_command

from cyclescout.app.api.application import create_app
from cyclescout.app.cli.arguments import options_from
from cyclescout.app.cli.main import app
from cyclescout.app.pairs import listed_values
from cyclescout.app.service.checks import check_exploration
from cyclescout.app.service.choices import batch_for
from cyclescout.app.service.context import Service
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.references import resolve_target, resolve_workload
from cyclescout.app.service.requests import BatchRequest, ChoiceRequest, ExplorationRequest
from cyclescout.app.service.submission import plan_exploration
from cyclescout.app.storage.specs import ExplorationSpec
from cyclescout.common.errors import InputError
from cyclescout.explorer import load_workload
from cyclescout.explorer.platforms.kinds import load_any_target
from tests.support.manual import PAGES, README, ROOT, anchors, blocks, code_spans, commands, links

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def leaf_commands(group=None, path=()):
    group = group or get_command(app)
    found = {}
    for name, command in group.commands.items():
        found |= leaf_commands(command, (*path, name)) if hasattr(command, "commands") else {(*path, name): command}
    return found


COMMANDS = leaf_commands()
FLAGS = {flag for leaf in COMMANDS.values() for param in leaf.params for flag in param.opts if flag.startswith("--")}


def parsed(words):
    (path,) = [path for path in COMMANDS if tuple(words[: len(path)]) == path]
    return path[0], COMMANDS[path].make_context(path[-1], words[len(path) :]).params


def built_in(given, load):
    """A file is the reader's own."""
    names = [given] if isinstance(given, str) else listed_values(given)
    return [load(name) for name in names if not name.endswith(".toml")]


@pytest.fixture
def session():
    with Service().reading() as opened:
        yield opened


@every_page
def test_links_lead_to_files_and_headings_that_exist(page):
    for link in (link for link in links(page) if "://" not in link):
        name, _, anchor = link.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), link
        assert not anchor or anchor in anchors(linked), link


def test_the_readme_leads_to_every_page():
    assert {page.name for page in PAGES[1:]} <= {link.removeprefix("docs/") for link in links(README)}


@every_page
def test_the_command_line_takes_its_commands(page, monkeypatch):
    monkeypatch.setattr("cyclescout.native.toolchain.cross.use_gcc", lambda name: None)
    for words in commands(page, "cyclescout"):
        assert all((ROOT / word).exists() for word in words if word.startswith("examples/"))
        name, given = parsed(words)
        targets, workloads = (
            built_in(given.get("target"), load_any_target),
            built_in(given.get("workload"), load_workload),
        )
        if name == "explore" and targets and workloads:
            options = options_from(given["axis"], given["settings"], bits=given["bits"])
            check_exploration(ExplorationSpec(workload=workloads[0], target=targets[0], options=options))
        if name == "choose":
            asked = {field: given[field] for field in ("choice", "target", "workload")}
            batch_for(ChoiceRequest(**asked, schemes=listed_values(given["schemes"])))


@every_page
def test_a_command_in_its_prose_exists_with_its_flags(page):
    for span in code_spans(page):
        words = span.removeprefix("cyclescout ").split()
        for path, command in COMMANDS.items():
            if tuple(words[: len(path)]) == path:
                own = {"--help", *(flag for param in command.params for flag in param.opts)}
                assert set(re.findall(r"--[a-z-]+", span)) <= own, span


def test_every_command_and_flag_is_described():
    listed = code_spans(ROOT / "docs/command-line.md")
    assert [path for path in COMMANDS if not any(tuple(span.split()[: len(path)]) == path for span in listed)] == []
    assert FLAGS - {flag for page in PAGES for flag in re.findall(r"--[a-z-]+", page.read_text())} == set()


@every_page
def test_its_make_targets_and_modules_exist(page):
    for words in commands(page, "make"):
        assert words[0] == "-C" or f"\n{words[0]}:" in (ROOT / "Makefile").read_text()
    for module, *arguments in (words[1:] for words in commands(page, "python") if words[0] == "-m"):
        path = module.replace(".", "/") + f"/{arguments[0]}" * (module == "benchmarks") if arguments else module
        assert any(folder.glob(f"{path.replace('.', '/')}*") for folder in (ROOT, ROOT / "src")), path


def test_every_request_has_a_route():
    paths = create_app(Service()).openapi()["paths"]
    requests = [words for page in PAGES for words in commands(page, "curl")]
    assert len(requests) > 5
    for words in requests:
        (address,) = (word for word in words if word.startswith(("http", "$API")))
        path = re.sub(r"^\$API|^.*/api/v1", "/api/v1", address).partition("?")[0]
        method = "post" if {"-d", "--data-binary"} & set(words) else "get"
        assert any(re.fullmatch(re.sub(r"{.*?}", "[^/]+", route), path) and method in paths[route] for route in paths)
        if "-d" in words and path.endswith("/explorations"):
            ExplorationRequest.model_validate_json(words[words.index("-d") + 1])


@every_page
def test_its_files_and_bodies_are_accepted(page, session):
    for table in (*map(tomllib.loads, blocks(page, "toml")), *map(json.loads, blocks(page, "json"))):
        if "stages" in table:
            resolve_workload(table)
        elif "extends" in table:
            resolve_target(session, given=table)
        elif "workloads" in table:
            assert not any(member.error for member in expand(session, request=BatchRequest.model_validate(table)))
        elif "workload" in table:
            plan_exploration(session, request=ExplorationRequest.model_validate(table))


@every_page
def test_its_python_imports_what_exists(page):
    for block in blocks(page, "python"):
        imports = [node for node in ast.parse(block).body if isinstance(node, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), page.name, "exec"), {})


def test_the_checks_notice_faults(tmp_path, monkeypatch):
    (page := tmp_path / "page.md").write_text("# A\n\n[a](#b)\n\n    cyclescout list --limt 3 | head\n")
    with pytest.raises(AssertionError, match="#b"):
        test_links_lead_to_files_and_headings_that_exist(page)
    with pytest.raises(Exception, match="--limt"):
        parsed(*commands(page, "cyclescout"))
    (batch := tmp_path / "batch.md").write_text("    cyclescout batch --workload ecdh,ecdsa --target ibex,cortex-m99")
    with pytest.raises(InputError, match="'cortex-m99'"):
        test_the_command_line_takes_its_commands(batch, monkeypatch)
