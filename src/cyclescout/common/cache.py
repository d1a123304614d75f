"""Builds, traces and calibrations, kept under a hash of all that determines them."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from filelock import FileLock
from platformdirs import user_data_path

from cyclescout.common.errors import InputError

logger = logging.getLogger(__name__)

_CHECKSUM_BYTES = hashlib.sha256().digest_size


def home_folder() -> Path:
    """The folder for the SQLite file and the caches, created if need be."""
    chosen = os.environ.get("CYCLESCOUT_HOME")
    home = Path(chosen).expanduser().absolute() if chosen else user_data_path("cyclescout")
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot use {home} as CYCLESCOUT_HOME: {error.strerror}.") from None
    if not os.access(home, os.W_OK):
        raise InputError(f"Cannot use {home} as CYCLESCOUT_HOME: it is not writable.")
    return home


def digest(*parts: str | bytes) -> str:
    """Hash the parts so that no other way of splitting the same bytes collides."""
    combined = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        combined.update(len(data).to_bytes(8, "big") + data)
    return combined.hexdigest()[:32]


def folder_digest(folder: Path, *suffixes: str) -> str:
    """Hash the names and contents of the files under `folder` that have one of the suffixes."""
    # Every command does this to hundreds of files, and pathlib would take three times as long.
    paths = sorted(
        f"{place}/{name}" for place, _, names in os.walk(folder) for name in names if name.endswith(suffixes)
    )
    return digest(*(part for path in paths for part in (path.removeprefix(str(folder)), _content(path))))


def _content(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read()


class Cache(Protocol):
    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        """Return the entry, computing it first if it is missing. Callers that race compute it once."""
        ...


class NoCache:
    """Keeps nothing, so that every call does the work."""

    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        return compute()


class FileCache:
    """One file an entry. It appears by rename, and ends in a checksum, so a damaged one is computed again."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder() / "cache"

    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        path = self.folder / kind / key
        if (content := _read_intact(path)) is not None:
            return content
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock")):
            if (content := _read_intact(path)) is None:
                if path.exists():
                    logger.warning("A cached entry in %s was damaged; computing it again.", path.parent)
                content = compute()
                draft = path.with_suffix(".draft")
                draft.write_bytes(content + hashlib.sha256(content).digest())
                draft.replace(path)
        return content

    def fetch_path(self, kind: str, key: str, compute: Callable[[], bytes]) -> Path:
        """Like `fetch`, for the dynamic loader: it wants a file, and ignores the checksum at its end."""
        self.fetch(kind, key, compute)
        return self.folder / kind / key


def _read_intact(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except FileNotFoundError:
        return None
    content, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None
