"""Writing the files that a user asks for."""

import os
from pathlib import Path

from cyclescout.common.errors import InputError


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise InputError(f"Cannot make the folder {folder}: {cause}.") from None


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
