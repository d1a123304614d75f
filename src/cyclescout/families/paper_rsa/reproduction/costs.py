"""Figure 1: the cost of one encryption and one decryption, by algorithm and by radix."""

from collections.abc import Callable
from dataclasses import dataclass

from cyclescout.explorer.results import Exploration, Row
from cyclescout.explorer.spaces.space import AxisChoices
from cyclescout.explorer.workloads import Workload
from cyclescout.families.paper_rsa.reproduction import paper
from cyclescout.families.paper_rsa.tables.multipliers import RADICES

_ONE_BLOCK = {"space": "rsa-blocks", "public_exponent": 32771, "data_bits": 512}
_WORKLOAD = Workload.model_validate(
    {
        "name": "one-block",
        "axes": {"block_bits": [512], "crt": ["none"], "cache": ["none"]},
        "stages": [
            {"name": "encrypt", "operation": "public", **_ONE_BLOCK},
            {"name": "decrypt", "operation": "private", **_ONE_BLOCK},
        ],
    }
)

Explorer = Callable[[Workload, AxisChoices], Exploration]
"""Explores with every row simulated."""


@dataclass(frozen=True, slots=True)
class Cost:
    """Of one 512-bit block under a 1024-bit key, without CRT or cache."""

    algorithm: int
    radix: int
    encrypt_estimated_cycles: int
    encrypt_simulated_cycles: int
    decrypt_estimated_cycles: int
    decrypt_simulated_cycles: int
    total_simulated_cycles: int
    paper_says: str


def cost_by_algorithm(explore: Explorer) -> list[Cost]:
    claims = {(paper.COSTLIEST_ALGORITHM, 32): "the costliest"}
    return _costs(explore(_WORKLOAD, {"radix": [32]}), claims)


def cost_by_radix(explore: Explorer) -> list[Cost]:
    claims = {(3, paper.BEST_RADIX_OF_ALGORITHM_3): "the cheapest radix"}
    return _costs(explore(_WORKLOAD, {"algorithm": [2, 3], "radix": list(RADICES)}), claims)


def _costs(exploration: Exploration, claims: dict[tuple[int, int], str]) -> list[Cost]:
    def place(row: Row) -> tuple[int, int]:
        return int(row.parameters["algorithm"]), int(row.parameters["radix"])

    encrypting, decrypting = (sorted(stage.ranking, key=place) for stage in exploration.stages)
    return [
        Cost(
            *place(encrypt),
            *(encrypt.estimated_cycles, encrypt.cycles, decrypt.estimated_cycles, decrypt.cycles),
            total_simulated_cycles=encrypt.cycles + decrypt.cycles,
            paper_says=claims.get(place(encrypt), ""),
        )
        for encrypt, decrypt in zip(encrypting, decrypting, strict=True)
    ]
