"""An export as a folder or as a zip file."""

import json
from hashlib import sha256
from pathlib import Path

from cyclescout.common.errors import InputError
from cyclescout.common.files import make_folder, write_whole, zip_of
from cyclescout.export.bundle import MANIFEST, Bundle


def write_folder(bundle: Bundle, folder: Path) -> None:
    """An earlier export there is replaced. A file that the user wrote or changed is never touched."""
    make_folder(folder)
    earlier = _unchanged_files(folder)
    for path, text in bundle.files.items():
        place = folder / path
        if place.exists() and place not in earlier and not (place.is_file() and place.read_bytes() == text.encode()):
            raise InputError(f"{place} is not as an export left it, and would be lost. Move it, or use another folder.")
    for path, text in bundle.files.items():
        make_folder((folder / path).parent)
        write_whole(folder / path, text.encode())
    for place in earlier - {folder / path for path in bundle.files}:
        place.unlink()


def zipped(bundle: Bundle, folder_name: str) -> bytes:
    return zip_of(folder_name, bundle.files)


def _unchanged_files(folder: Path) -> set[Path]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        listed = {folder / path: checksum for path, checksum in manifest["sha256"].items()}
        inside = (path for path in listed if path.resolve().is_relative_to(folder.resolve()) and path.is_file())
        unchanged = {path for path in inside if sha256(path.read_bytes()).hexdigest() == listed[path]}
        return unchanged | {folder / MANIFEST} if "cyclescout_version" in manifest else set()
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return set()
