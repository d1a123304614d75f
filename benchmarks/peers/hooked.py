"""Mbed TLS with the hooks of an export's PSA driver. The source that others share stays as it is."""

import shutil
import subprocess
import sys
from pathlib import Path

_NEEDED = ("include", "library", "scripts/data_files/driver_templates")


def copy_of(source: Path, folder: Path) -> Path:
    for name in _NEEDED:
        shutil.copytree(source / name, folder / name)
    return folder


def apply_hooks(export: Path, folder: Path) -> subprocess.CompletedProcess[str]:
    """Isolated, since the step may need no package."""
    command = [sys.executable, "-I", "-S", export / "adapters" / "psa" / "apply_hooks.py", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def hooked_copy(source: Path, export: Path, folder: Path) -> Path:
    apply_hooks(export, copy_of(source, folder)).check_returncode()
    return folder
