"""The files under `templates/`. Those named `.j2` are Jinja's; the others are copied as they are."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gmpy2 import iroot, is_prime
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cyclescout.export.c_text import c_array, c_string

_FOLDER = Path(__file__).with_name("templates")
_SUFFIX = ".j2"


def _root_fractions(degree: int, count: int) -> list[int]:
    """SHA-256's constants: the first 32 bits after the point, of the roots of the first primes."""
    primes = [number for number in range(312) if is_prime(number)][:count]
    return [int(iroot(prime << 32 * degree, degree)[0]) % (1 << 32) for prime in primes]


_ENVIRONMENT = Environment(
    loader=FileSystemLoader(_FOLDER), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)
_ENVIRONMENT.filters.update(c_string=c_string, markdown=lambda text: re.sub(r"([\\`*_\[\]<>|&#!~])", r"\\\1", text))
_ENVIRONMENT.globals.update(c_array=c_array, root_fractions=_root_fractions)


def template_text(name: str) -> str:
    return (_FOLDER / name).read_text()


def rendered(name: str, context: Mapping[str, Any]) -> str:
    return _ENVIRONMENT.get_template(name).render(context) if name.endswith(_SUFFIX) else template_text(name)


def path_for(name: str) -> str:
    return name.removesuffix(_SUFFIX)
