import re

import pytest

from cyclescout.families.ciphers.builds import SYMMETRIC_FOLDER
from scripts.circuits.headers import DES, SERPENT


def circuits_in(folder):
    """Each function's gates and outputs, by its name."""
    text = (SYMMETRIC_FOLDER / folder / "circuits.h").read_text()
    return {name: found for name, *found in re.findall(r"(?s)void (\w+_\d)\(.*?\{\s*const word (.*?);(.*?);", text)}


@pytest.mark.parametrize(("folder", "boxes"), [("des", DES), ("serpent", SERPENT)])
def test_every_circuit_in_the_library_computes_its_sbox(folder, boxes):
    circuits = circuits_in(folder)
    for box in boxes:
        program = compile(";".join(" ".join(",".join(circuits[box.name]).split()).split(", ")), box.name, "exec")
        for value, expected in enumerate(box.table):
            wires = {"x": [value >> bit & 1 for bit in range(6)], "y": [0] * 4}
            exec(program, wires)
            assert sum((wires["y"][bit] & 1) << bit for bit in range(4)) == expected


def test_an_sbox_of_des_takes_at_most_51_gates_on_average():
    assert sum(gates.count("=") for gates, _ in circuits_in("des").values()) <= 8 * 51


@pytest.mark.parametrize(("folder", "boxes"), [("des", DES[3:4]), ("serpent", SERPENT)])
def test_the_recorded_seeds_give_the_circuits_in_the_library(folder, boxes):
    text = (SYMMETRIC_FOLDER / folder / "circuits.h").read_text()
    assert all(box.as_c() in text for box in boxes), "run python -m scripts.circuits"
