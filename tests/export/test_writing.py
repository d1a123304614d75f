import json
import os
from hashlib import sha256

import pytest

from cyclescout.common.errors import InputError
from cyclescout.export import Bundle, write_folder
from cyclescout.export.bundle import MANIFEST


def bundle(version):
    files = {name: f"{name} {version}" for name in ("Makefile", "src/api.c", f"src/only_{version}.c")}
    checksums = {name: sha256(text.encode()).hexdigest() for name, text in files.items()}
    return Bundle(files | {MANIFEST: json.dumps({"cyclescout_version": "1", "sha256": checksums})}, {}, {})


def contents(folder):
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


class Killed(BaseException):
    pass


def write_until_killed(monkeypatch, written, folder, renames):
    real, left = os.replace, iter(range(renames))

    def replace(*paths):
        if next(left, None) is None:
            monkeypatch.setattr("pathlib.Path.unlink", lambda *_, **__: None)  # The dead clean nothing up.
            raise Killed
        real(*paths)

    monkeypatch.setattr(os, "replace", replace)
    with pytest.raises(Killed):
        write_folder(written, folder)
    monkeypatch.undo()


@pytest.mark.parametrize("renames", range(5))
@pytest.mark.parametrize("is_first", [True, False])
def test_an_export_killed_at_any_point_does_not_block_the_next(tmp_path, monkeypatch, renames, is_first):
    if not is_first:
        write_folder(bundle(1), tmp_path)
    write_until_killed(monkeypatch, bundle(2), tmp_path, renames)
    write_folder(bundle(3), tmp_path)
    assert contents(tmp_path) == bundle(3).files


def test_a_file_edited_after_a_killed_export_is_still_spared(tmp_path, monkeypatch):
    write_until_killed(monkeypatch, bundle(1), tmp_path, 3)
    (tmp_path / "Makefile").write_text("mine")
    with pytest.raises(InputError, match="would be lost"):
        write_folder(bundle(2), tmp_path)
    assert (tmp_path / "Makefile").read_text() == "mine"
