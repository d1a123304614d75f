"""Builds, traces and calibrations, kept under a hash of all that determines them."""

import fcntl
import hashlib
import logging
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from platformdirs import user_data_path

from cyclescout.common.cache_size import note_growth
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
    return home


def digest(*parts: str | bytes) -> str:
    """Hash the parts so that no other way of splitting the same bytes collides."""
    combined = hashlib.sha256()
    for part in parts:
        data = part.encode() if isinstance(part, str) else part
        combined.update(len(data).to_bytes(8, "big") + data)
    return combined.hexdigest()[:32]


def folder_digest(folder: Path, *suffixes: str) -> str:
    """Hash the names and contents of the files under `folder` that have one of the suffixes, or of all but bytecode."""

    def counts(name: str) -> bool:
        return name.endswith(suffixes) if suffixes else ".pyc" not in name

    # Every command does this to hundreds of files, and pathlib would take three times as long.
    paths = sorted(f"{place}/{name}" for place, _, names in os.walk(folder) for name in names if counts(name))
    return digest(*(part for path in paths for part in (path.removeprefix(str(folder)), file_content(path))))


def file_content(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits until no other thread or process holds this file. Whoever dies lets go of it."""
    with path.open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing would not do, if a child that was forked meanwhile has the file open too.
            fcntl.flock(file, fcntl.LOCK_UN)


class Cache(Protocol):
    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        """Return the entry, computing it first if it is missing. Callers that race compute it once."""
        ...


class FileCache:
    """One file an entry. It appears by rename, and ends in a checksum, so a damaged one is computed again.

    The folder may vanish, fill up or be read-only at any moment. That costs only the time to compute.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder() / "cache"

    def fetch(self, kind: str, key: str, compute: Callable[[], bytes]) -> bytes:
        path = self.folder / kind / key
        if (content := _read_intact(path)) is not None:
            return content
        with ExitStack() as held:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(locked(path.with_suffix(".lock")))
            if (content := _read_intact(path)) is None:
                if os.access(path, os.R_OK):
                    logger.warning("A cached entry in %s was damaged; computing it again.", path.parent)
                content = compute()
                self.keep(kind, key, content)
        return content

    def find(self, kind: str, key: str) -> bytes | None:
        return _read_intact(self.folder / kind / key)

    def keep(self, kind: str, key: str, content: bytes) -> None:
        with suppress(OSError):
            self._store(self.folder / kind / key, content)

    def _store(self, path: Path, content: bytes) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A lock whose file was deleted keeps nobody out, so each writer has a draft of its own.
        draft = path.with_suffix(f".{secrets.token_hex(6)}.draft")
        try:
            draft.write_bytes(content + hashlib.sha256(content).digest())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        note_growth(self.folder, len(content))


def _read_intact(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
    if hashlib.sha256(content).digest() != checksum:
        return None
    with suppress(OSError):
        os.utime(path)  # Pruning spares what was used last.
    return content
