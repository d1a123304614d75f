"""Writing the files that a user asks for."""

import os
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cyclescout.common.errors import InputError


def is_file(path: Path) -> bool:
    """For text that may or may not name one. `Path.is_file` raises an error if the name is too long."""
    return os.path.isfile(path)  # noqa: PTH113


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


def write_whole(path: Path, content: bytes) -> None:
    """An interrupt or a full disk leaves what was there before."""
    draft = path.with_name(f".{os.getpid()}.draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()
