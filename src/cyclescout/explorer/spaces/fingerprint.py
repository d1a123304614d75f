"""What a space's traces and calibrations depend on, so that a change to one family leaves the others' in the cache."""

import os
from functools import cache
from pathlib import Path

from cyclescout.common.cache import digest, file_content, folder_digest
from cyclescout.explorer.registry import FAMILIES, family_of
from cyclescout.native.tracer import tracer_fingerprint

_NOT_TRACED = {"export", "readers", "reproduction", "results", "study", "workloads", "__pycache__"}
"""A family's modules and packages of these names."""
_EXPLORER = Path(__file__).parents[1]


@cache
def space_fingerprint(name: str) -> str:
    """A hash of its C, and of the Python that turns its stages into runs."""
    space = family_of(name).spaces[name]
    built = {str(folder.path) for folder in space.build.folders}
    called = (family for family in FAMILIES if any(path.startswith(f"{family.folder}/") for path in built))
    families = dict.fromkeys((family_of(space.name), *called))
    python = (_python_hash(family.folder, built) for family in families)
    shortcuts = (folder_digest(folder, ".c", ".h") for folder in space.build.shortcuts)
    return digest(_engine_hash(), space.build.source_hash, *shortcuts, *python)


@cache
def _engine_hash() -> str:
    modules = ("pipeline/candidates.py", "keys/named.py")
    texts = ((_EXPLORER / name).read_bytes() for name in modules)
    return digest(tracer_fingerprint(), folder_digest(_EXPLORER / "spaces", ".py"), *texts)


def _python_hash(family_folder: Path, built: set[str]) -> str:
    """Python that stands beside C counts only if that C is built."""
    texts = []
    for place, folders, names in os.walk(family_folder):
        folders[:] = sorted(set(folders) - _NOT_TRACED)
        if place in built or not any(name.endswith(".c") for name in names):
            traced = (name for name in sorted(names) if name.endswith(".py") and name[:-3] not in _NOT_TRACED)
            texts += [file_content(f"{place}/{name}") for name in traced]
    return digest(*texts)
