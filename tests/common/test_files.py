import os
import stat
from pathlib import Path

import pytest

from cyclescout.common.errors import InputError
from cyclescout.common.files import drafting, write_whole


def test_a_file_keeps_its_mode_and_its_links(tmp_path):
    file, symbolic, hard = (tmp_path / name for name in ("file", "symbolic", "hard"))
    symbolic.symlink_to("file")
    write_whole(symbolic, b"through a link to nothing")
    file.chmod(0o600)
    write_whole(symbolic, b"second")
    assert (symbolic.is_symlink(), file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (True, b"second", 0o600)
    hard.hardlink_to(file)
    write_whole(file, b"3rd")
    assert hard.read_bytes() == b"3rd"
    assert sorted(tmp_path.iterdir()) == [file, hard, symbolic]


def test_a_private_file_is_for_its_owner_alone(tmp_path):
    (tmp_path / "old").touch(0o644)
    for name in ("old", "new"):
        write_whole(tmp_path / name, b"key", private=True)
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o600


def test_pipes_and_open_files_are_written_into(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    named = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole(tmp_path / "pipe", b"named")
    assert os.read(named, 99) == b"named"

    reading, writing = os.pipe()
    write_whole(Path(f"/dev/fd/{writing}"), b"substituted")
    assert os.read(reading, 99) == b"substituted"

    with (tmp_path / "redirected").open("w+b") as file:
        write_whole(Path(f"/dev/fd/{file.fileno()}"), b"kept open")
        assert file.read() == b"kept open"
    for descriptor in (named, reading, writing):
        os.close(descriptor)


def test_a_write_that_fails_leaves_what_was_there(tmp_path):
    def fill_the_disk():
        with drafting(tmp_path / "report") as draft:
            draft.write_bytes(b"ha")
            raise OSError(28, os.strerror(28))

    (tmp_path / "report").write_bytes(b"whole")
    with pytest.raises(InputError, match="No space left"):
        fill_the_disk()
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("report", b"whole")]
