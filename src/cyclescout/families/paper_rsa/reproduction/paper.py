"""What the paper reports in numbers. Its plots print none, so Figures 1 and 5 have only the claims of its text."""

from dataclasses import dataclass

CITATION = (
    "Potlapally, Ravi, Raghunathan and Lakshminarayana, "
    '"Algorithm Exploration for Efficient Public-Key Security Processing on Wireless Handsets"'
)


@dataclass(frozen=True, slots=True)
class Winner:
    algorithm: int
    block_bits: int
    crt: str
    radix: int
    cache: str
    saving_percent: float


WINNERS = {
    "verify-ca": Winner(4, 512, "src", 256, "intra-mm", 74.6),
    "client-sign": Winner(4, 512, "mrc", 256, "none", 82.9),
    "encrypt-premaster": Winner(4, 512, "src", 256, "intra-mm", 66.37),
}
TOTAL_CYCLES = {"conventional": 562_115_540, "fixed": 98_968_860, "adaptive": 98_744_420}
COSTLIEST_ALGORITHM = 5
BEST_RADIX_OF_ALGORITHM_3 = 256
MOD_GRID_BITS = range(32, 993, 64)
MOD_HELD_OUT_BITS = 1024
MOD_HELD_OUT_CALLS = 500
MOD_HELD_OUT_ESTIMATED_CYCLES = 1385
MOD_HELD_OUT_SIMULATED_CYCLES = 1350
MEAN_ERROR_PERCENT = 11.8
SPEED_UP = 1407


def mod_cycles(bw1: int, bw2: int) -> float:
    """The paper's three fits for a dividend of bw1 bits and a divisor of bw2."""
    if bw1 < bw2:
        kilocycles = 0.06990126 + 0.0005330226 * bw1 - 2.62605e-06 * bw2
    elif bw2 > 32:
        squares = 3.998125e-05 * bw1 * bw2 - 1.450325e-06 * bw1 * bw1 - 3.844676e-05 * bw2 * bw2
        kilocycles = 0.3416738 + squares + 0.02121358 * bw1 - 0.02028056 * bw2
    else:
        kilocycles = 0.5812022 + 0.000106492 * bw1 * bw2 + 0.01292429 * bw1 - 0.02093991 * bw2
    return 1000 * kilocycles
