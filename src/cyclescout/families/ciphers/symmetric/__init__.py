"""Ciphers and hashes. Each is a folder here, and needs no other change to become a space:

- its C, written to the interfaces in `common/`. Only routines are named cs_*; a helper that is too long to inline
  has another name, and counts toward its caller.
- `__init__.py`, whose `PRIMITIVES` declares it: a `BlockCipher`, `StreamCipher`, `Hash` or `Aead`.
- `tables.py`, if some of its C is generated; see `generation.py`.

Recipes for calibration and the tests against vectors and oracles all follow from the declaration. To show it in the
workload `bulk`, give it a stage there.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive


@cache
def primitives() -> dict[str, AnyPrimitive]:
    """By name."""
    packages = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__) if module.ispkg)
    return dict(sorted((primitive.name, primitive) for package in packages for primitive in package.PRIMITIVES))
