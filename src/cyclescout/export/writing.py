"""An export as a folder or as a zip file."""

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from cyclescout.common.errors import InputError
from cyclescout.common.files import DRAFTS, make_folder, write_whole, zip_of
from cyclescout.export.bundle import MANIFEST, Bundle

_UNFINISHED = ".cyclescout-unfinished"
"""Lists the old and the new files while they are mixed, so that the export after a killed one knows both."""
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError)


def write_folder(bundle: Bundle, folder: Path) -> None:
    """An earlier export there is replaced. A file that the user wrote or changed is never touched."""
    make_folder(folder)
    files = {name: text.encode() for name, text in bundle.files.items()}
    earlier = _unchanged_files(folder)
    for name, content in files.items():
        place = folder / name
        if place.exists() and name not in earlier and not (place.is_file() and place.read_bytes() == content):
            raise InputError(f"{place} is not as an export left it, and would be lost. Move it, or use another folder.")

    checksums = [*earlier.items(), *((name, _checksum(content)) for name, content in files.items())]
    write_whole(folder / _UNFINISHED, json.dumps(checksums).encode())
    for name, content in files.items():
        make_folder((folder / name).parent)
        write_whole(folder / name, content)
    for name in earlier.keys() - files.keys():
        (folder / name).unlink()
    for leftover in (*folder.rglob(DRAFTS), folder / _UNFINISHED):
        leftover.unlink(missing_ok=True)


def zipped(bundle: Bundle, folder_name: str) -> bytes:
    return zip_of(folder_name, bundle.files)


def _unchanged_files(folder: Path) -> dict[str, str]:
    """With their checksums."""
    unchanged = {}
    for name, checksum in _listed_files(folder):
        with suppress(*_UNREADABLE):
            path = folder / name
            is_inside = path.resolve().is_relative_to(folder.resolve()) and path.is_file()
            if is_inside and _checksum(path.read_bytes()) == checksum:
                unchanged[name] = checksum
    return unchanged


def _listed_files(folder: Path) -> list[tuple[str, str]]:
    listed: list[tuple[str, str]] = []
    with suppress(*_UNREADABLE):
        content = (folder / MANIFEST).read_bytes()
        if "cyclescout_version" in (manifest := json.loads(content)):
            listed += [*manifest["sha256"].items(), (MANIFEST, _checksum(content))]
    with suppress(*_UNREADABLE):
        listed += [(name, checksum) for name, checksum in json.loads((folder / _UNFINISHED).read_bytes())]
    return listed


def _checksum(content: bytes) -> str:
    return sha256(content).hexdigest()
