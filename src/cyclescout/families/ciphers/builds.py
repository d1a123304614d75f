"""The folders of its C. Each stands beside the Python that declares it."""

from pathlib import Path

from cyclescout.native.library import Folder

_ROOT = Path(__file__).parent
SYMMETRIC_FOLDER = _ROOT / "symmetric"
_COMMON = Folder(_ROOT, "symmetric/common")


def symmetric_folder(name: str) -> Folder:
    return Folder(_ROOT, f"symmetric/{name}", (_COMMON,))
