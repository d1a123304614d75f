"""The S-boxes that the library computes with gates, the best seed found for each, and their C."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from cyclescout.common.parallel import parallel_map
from cyclescout.families.ciphers.builds import SYMMETRIC_FOLDER
from cyclescout.families.ciphers.symmetric.des.standard import SBOXES as DES_SBOXES
from cyclescout.families.ciphers.symmetric.serpent.reference import SBOXES as SERPENT_SBOXES
from scripts.circuits import Circuit, search

_HEAD = """/*
 * Written by `python -m scripts.circuits`; do not edit.
 *
 * The including file defines `word`. Bit 0 of an S-box's input is x[0], and of its output y[0]. They may be one array.
 */
"""


@dataclass(frozen=True)
class Box:
    name: str
    table: list[int]
    seed: int
    steps: int

    def circuit(self, seed: int) -> Circuit:
        return search(self.table, seed, self.steps)

    def as_c(self) -> str:
        circuit, inputs = self.circuit(self.seed), len(self.table).bit_length() - 1
        # Underscores stand for the spaces that no line may break at.
        gates = ", ".join(f"t{number} = {gate}".replace(" ", "_") for number, gate in enumerate(circuit.gates))
        body = re.sub(r"x(\d)", r"x[\1]", f"const word {gates};")
        body = fill(body, 120, initial_indent=" " * 4, subsequent_indent=" " * 15).replace("_", " ")
        outputs = ", ".join(f"y[{bit}] = {name}" for bit, name in enumerate(circuit.outputs))
        head = f"/* {len(circuit.gates)} gates */\nCS_INLINE void {self.name}(word y[4], const word x[{inputs}])"
        return f"\n{head}\n{{\n{body}\n    {outputs};\n}}\n"


def _boxes(name: str, tables: list[list[int]], seeds: tuple[int, ...], steps: int) -> list[Box]:
    return [Box(f"{name}_{number}", tables[number], seed, steps) for number, seed in enumerate(seeds)]


_INVERSES = [[table.index(value) for value in range(16)] for table in SERPENT_SBOXES]
DES = _boxes("sbox", DES_SBOXES, (7, 0, 3, 7, 4, 5, 3, 5), 300)
SERPENT = [
    *_boxes("sbox", SERPENT_SBOXES, (0, 10, 5, 1, 3, 0, 2, 2), 200),
    *_boxes("inverse_sbox", _INVERSES, (4, 5, 4, 10, 14, 12, 0, 2), 200),
]


def _by_number(name: str) -> str:
    cases = "".join(f"    case {number}: {name}_{number}(y, x); break;\n" for number in range(8))
    head = f"CS_INLINE void {name}(unsigned number, word y[4], const word x[4])"
    return f"\n{head}\n{{\n    switch (number) {{\n{cases}    }}\n}}\n"


def headers() -> dict[Path, str]:
    des, serpent = (f'{_HEAD}#include "routine.h"\n' + "".join(parallel_map(Box.as_c, each)) for each in (DES, SERPENT))
    return {
        SYMMETRIC_FOLDER / "des" / "circuits.h": des,
        SYMMETRIC_FOLDER / "serpent" / "circuits.h": serpent + _by_number("sbox") + _by_number("inverse_sbox"),
    }
