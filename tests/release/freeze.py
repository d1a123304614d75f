"""Records this version for the tests of all later ones: `python -m tests.release.freeze`.

It writes assets/VERSION. Once that version is released, its folder never changes.
"""

import json
import lzma
import os
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import cyclescout
from cyclescout.app.settings import Settings
from tests.release import sample_work, surface
from tests.support.libraries import TOY
from tests.support.manual import PAGES, ROOT, blocks
from tests.support.service import serving

ASSETS = Path(__file__).with_name("assets")
_EXAMPLES = ROOT / "examples"


def freeze(folder):
    with TemporaryDirectory() as scratch:
        database = Path(scratch, "results.sqlite")
        os.environ["CYCLESCOUT_DATABASE_URL"] = f"sqlite:///{database}"
        os.environ["CYCLESCOUT_LIBRARIES"] = str(TOY / "toy.toml")
        settings = Settings(os.environ["CYCLESCOUT_DATABASE_URL"])
        with serving(settings) as client:
            exported = sample_work.do(client)
        with serving(settings, workers=0) as client:
            sample_work.leave_unfinished(client)
            answers = {path: client.read(path) for path in sample_work.readable_paths(client)}
            files = {
                "answers.json.xz": lzma.compress(json.dumps(answers).encode()),
                "exploration.json": client.get(f"{exported}/report", params={"format": "json"}).content,
                "openapi.json": _as_json(client.read(client.root("/openapi.json"))),
                "programs.json": _as_json(_programs()),
                "surface.txt": "".join(f"{fact}\n" for fact in sorted(surface.facts())).encode(),
                "user-files.json": _as_json(_user_files()),
            }
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        with closing(sqlite3.connect(database, isolation_level=None)) as connection:
            connection.execute("DELETE FROM cache_entries")
            connection.execute("VACUUM INTO ?", [str(folder / database.name)])
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _user_files():
    """Users begin their own files as copies of these."""
    package = Path(cyclescout.__file__).parent
    found = {
        "targets": [*package.glob("native/targets/builtin/*.toml"), *_EXAMPLES.glob("targets/*.toml")],
        "workloads": [*package.glob("families/*/workloads/*.toml")],
        "batches": [_EXAMPLES / "batch.toml", _EXAMPLES / "multiplier-sweep.toml"],
    }
    return {kind: {path.name: path.read_text() for path in sorted(paths)} for kind, paths in found.items()}


def _programs():
    """What the manual tells users to run, and the C that its tutorial builds."""
    return {
        "python": {page.name: found for page in PAGES if (found := blocks(page, "python"))},
        "tutorial": "".join(blocks(ROOT / "docs/tutorial.md", "sh")),
        "examples": {path.name: path.read_text() for path in sorted(_EXAMPLES.glob("*.c"))},
    }


def _as_json(value):
    return f"{json.dumps(value, indent=1)}\n".encode()


if __name__ == "__main__":
    freeze(written := ASSETS / version("cyclescout"))
    for path in sorted(written.iterdir()):
        print(f"{path.stat().st_size:>9,} {path.name}")
