"""Writing the files that a user asks for."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cyclescout.common.errors import InputError

DRAFTS = ".cyclescout-*.draft"
"""What a process that is killed while it writes can leave behind."""


def is_file(path: Path) -> bool:
    """For text that may or may not name one. `Path.is_file` raises an error if the name is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def is_stream(path: Path) -> bool:
    """A pipe, a device, or a name such as /dev/stdout for something that is open already."""
    names_a_descriptor = path.absolute().parent.resolve().name == "fd" or path.absolute().parent == Path("/dev")
    return path.exists() and not path.is_dir() and (names_a_descriptor or not path.is_file())


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"Cannot make the folder {folder}: {cause}.") from None


def zip_of(folder_name: str, files: Mapping[str, str] | Mapping[str, bytes]) -> bytes:
    """Its dates are fixed, so equal files give equal bytes."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for path, content in files.items():
            entry = ZipInfo(f"{folder_name}/{path}")
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return packed.getvalue()


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """A `private` file is for its owner alone, even where it replaces one that others could read."""
    with drafting(path, 0o600 if private else 0o666) as draft:
        draft.write_bytes(content)
        if private and path.is_file():
            path.chmod(0o600)


@contextmanager
def drafting(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty file to fill, whose content then goes to `path` as a shell's > would put it there.

    For an ordinary file, an interrupt or a full disk leaves what was there before. `mode` is for a new one.
    """
    try:
        real = Path(os.path.realpath(path))
        with _renamed_to(real, mode) if _can_be_renamed_over(path, real) else _copied_into(path) as draft:
            yield draft
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None


def _can_be_renamed_over(path: Path, real: Path) -> bool:
    """Only if nobody could tell that from writing into it."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return True
    is_own = status.st_uid == os.geteuid() and status.st_gid in (os.getegid(), *os.getgroups())
    may_write = os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)
    return not is_stream(path) and status.st_nlink == 1 and is_own and may_write and not real.is_mount()


@contextmanager
def _renamed_to(path: Path, mode: int) -> Iterator[Path]:
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(6)))
    draft.touch(0o600 if path.exists() else mode, exist_ok=False)
    try:
        yield draft
        if path.exists():
            earlier = path.stat()
            os.chown(draft, -1, earlier.st_gid)
            draft.chmod(stat.S_IMODE(earlier.st_mode))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _copied_into(path: Path) -> Iterator[Path]:
    with NamedTemporaryFile() as draft:
        yield Path(draft.name)
        with path.open("wb") as destination:
            shutil.copyfileobj(draft, destination)
