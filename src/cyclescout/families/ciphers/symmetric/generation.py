"""Generated C. A primitive's `tables.py` has `files()`, which gives each file's text by its name.

`python -m cyclescout.families.ciphers.symmetric.generation` writes them all, and a test checks that they are current.
"""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from textwrap import fill
from typing import TypeAlias

from gmpy2 import iroot, next_prime

from cyclescout.families.ciphers.builds import SYMMETRIC_FOLDER

Table: TypeAlias = Sequence[int] | Sequence["Table"]

_HEAD = "/* Written by tables.py; do not edit. */\n"
_HEX_DIGITS = {"uint8_t": 2, "uint16_t": 4, "uint32_t": 8, "uint64_t": 16}


def c_array(c_type: str, name: str, values: Table) -> str:
    """The definition of a constant array of any number of dimensions, after an empty line."""
    dimensions, inner = f"[{len(values)}]", values[0]
    while not isinstance(inner, int):
        dimensions, inner = f"{dimensions}[{len(inner)}]", inner[0]
    return f"\nconst {c_type} {name}{dimensions} = {_braces(values, _HEX_DIGITS[c_type.split()[-1]], '')};\n"


def _braces(values: Table, digits: int, margin: str) -> str:
    indent = margin + "    "
    items = [f"0x{it:0{digits}x}," if isinstance(it, int) else _braces(it, digits, indent) + "," for it in values]
    if isinstance(values[0], int):
        body = fill(" ".join(items), 120, initial_indent=indent, subsequent_indent=indent)
    else:
        body = "\n".join(indent + item for item in items)
    return f"{{\n{body}\n{margin}}}"


def field_product(a: int, b: int, modulus: int) -> int:
    """Of two polynomials over GF(2), each below the modulus."""
    product = 0
    while b:
        product ^= a * (b & 1)
        a, b = min(a << 1, a << 1 ^ modulus), b >> 1
    return product


def root_fractions(degree: int, count: int, bits: int) -> list[int]:
    """The first bits after the point, in the roots of the first primes."""
    primes = [2]
    while len(primes) < count:
        primes.append(int(next_prime(primes[-1])))
    return [int(iroot(prime << degree * bits, degree)[0]) % (1 << bits) for prime in primes]


def generated_files(folder: str) -> dict[Path, str]:
    files: dict[str, str] = import_module(f"cyclescout.families.ciphers.symmetric.{folder}.tables").files()
    return {SYMMETRIC_FOLDER / folder / name: _HEAD + text for name, text in files.items()}


def generating_folders() -> list[str]:
    return sorted(path.parent.name for path in SYMMETRIC_FOLDER.glob("*/tables.py"))


if __name__ == "__main__":
    for generating in generating_folders():
        for path, content in generated_files(generating).items():
            path.write_text(content)
