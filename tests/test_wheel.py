"""The wheel: what is in it, and that it works for a stranger with nothing but its declared dependencies."""

import json
import os
import re
import shutil
import stat
import subprocess
import sys
import tomllib
from email import message_from_bytes
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest
import tomli_w
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from scripts.processes import Process, free_port, is_listening, located
from tests.support.service import SMALL, Client

ROOT = Path(__file__).parents[1]
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
INFO = f"cyclescout-{VERSION}.dist-info"
NOBODY = 65534


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("wheel")), versions=["standard"])
    return Path(path)


@pytest.fixture
def installed(wheel):
    """The command, in a folder outside the checkout. Its dependencies are the tests' own, so nothing is downloaded."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)
        subprocess.run([python_for_anyone(folder / "python"), "-m", "venv", "--without-pip", folder], check=True)
        (packages,) = folder.glob("lib/*/site-packages")
        for source in {each.locate_file(file.parts[0]) for each in needed(wheel) for file in each.files}:
            if source.is_dir() and source.name != "..":
                shutil.copytree(source, packages / source.name, copy_function=link)
            elif source.is_file():
                link(source, packages / source.name)
        install = [
            "uv",
            "pip",
            "install",
            "--offline",
            "--no-deps",
            "--no-cache",
            "--python",
            folder / "bin/python",
            wheel,
        ]
        subprocess.run(located(install), check=True, capture_output=True)
        yield folder / "bin" / "cyclescout"


def python_for_anyone(folder):
    """One in root's home is out of other users' reach, so it is copied."""
    python = Path(sys.executable).resolve()
    if all(each.stat().st_mode & stat.S_IXOTH for each in python.parents):
        return python
    prefix, unused = python.parents[1], shutil.ignore_patterns("site-packages", "test", "*.opt-?.pyc", "*.a")
    shutil.copytree(prefix, folder, symlinks=True, ignore=unused, copy_function=link)
    return folder / python.relative_to(prefix)


def link(source, destination):
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)


def metadata(wheel):
    return message_from_bytes(ZipFile(wheel).read(f"{INFO}/METADATA"))


def needed(wheel):
    """What an installer would bring with it."""
    found, wanted = {}, [(text, "") for text in metadata(wheel).get_all("Requires-Dist")]
    for text, asked_extra in wanted:
        requirement = Requirement(text)
        if requirement.marker is None or requirement.marker.evaluate({"extra": asked_extra}):
            package = distribution(requirement.name)
            assert package.version in requirement.specifier, text
            for extra in {"", *requirement.extras}:
                if (package.name, extra) not in found:
                    found[package.name, extra] = package
                    wanted += [(each, extra) for each in package.requires or ()]
    return found.values()


def test_it_holds_the_whole_package_and_nothing_else(wheel):
    sources = (path for path in (ROOT / "src/cyclescout").rglob("*") if "__pycache__" not in path.parts)
    names = {name for name in ZipFile(wheel).namelist() if not name.startswith(f"{INFO}/")}
    assert names == {path.relative_to(ROOT / "src").as_posix() for path in sources if path.is_file()}
    assert {Path(name).suffix for name in names} >= {".c", ".h", ".ld", ".toml", ".html", ".j2", ".js", ".typed"}
    assert any(name.startswith("cyclescout/alembic/versions/") for name in names)
    assert wheel.name == f"cyclescout-{VERSION}-py3-none-any.whl"


def test_each_vendored_file_has_its_licence(wheel):
    names, licences = ZipFile(wheel).namelist(), metadata(wheel).get_all("License-File")
    vendored = {f"src/{name.partition('.')[0]}.LICENSE" for name in names if re.match("cyclescout/.*/vendor/", name)}
    assert vendored
    assert set(licences) == {"LICENSE", *vendored}
    assert {f"{INFO}/licenses/{each}" for each in licences} <= set(names)


def test_it_explores_and_serves_without_root_a_compiler_or_the_checkout(installed):
    work = installed.parents[1] / "work"
    work.mkdir()
    work.chmod(0o777)
    (work / "small.toml").write_text(tomli_w.dumps(SMALL))
    environment = {"PATH": str(installed.parent), "HOME": str(work), "LD_LIBRARY_PATH": f"{work.parent}/python/lib"}
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}

    def run(*arguments):
        ran = subprocess.run([installed, *arguments], cwd=work, env=environment, capture_output=True, text=True, **user)
        assert (ran.returncode, ran.stderr) == (0, "")
        return ran.stdout

    assert run("--version") == f"cyclescout {VERSION}\n"
    result = json.loads(run("explore", "small.toml", "--target", "handset", "--verify", "1", "--json"))
    winner = result["stages"][0]["winner"]
    assert winner["estimated_cycles"] == pytest.approx(winner["simulated_cycles"], rel=0.05)

    port = free_port()
    command = [str(installed), "serve", "--port", str(port), "--workers", "0"]
    server = Process(command, work / "server.log", lambda: is_listening(port), environment, cwd=work, **user)
    server.start()
    try:
        server.wait_until_ready()
        with Client(f"http://127.0.0.1:{port}") as client:
            page, api_page = (client.get(client.root(path)).text for path in (f"/explorations/{result['id']}", "/docs"))
            assert winner["config"] in page
            assets = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css|svg))[?"]', page + api_page)
            assert len(assets) >= 6
            assert {client.get(client.root(each)).status_code for each in assets} == {200}
    finally:
        assert server.stop() == 0
