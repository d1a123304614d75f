"""How a round of signing ends, and with what chance."""

from functools import cache
from math import ceil, comb, pi, sqrt

from cyclescout.families.lattices.dsa.parameters import DROPPED_BITS, DsaSet
from cyclescout.families.lattices.polynomials import COEFFICIENTS


@cache
def failure_chances(scheme: DsaSet) -> list[float]:
    """That a round passes as many checks as the index says, and fails the next."""
    bounds = [scheme.gamma2] * scheme.rows + [scheme.gamma1] * scheme.columns
    passing = [((2 * (bound - scheme.beta) - 1) / (2 * bound)) ** COEFFICIENTS for bound in bounds]
    chances, reached = [], 1.0
    for chance in (*passing, _few_hints(scheme)):
        chances.append(reached * (1 - chance))
        reached *= chance
    return chances


def typical_failures(scheme: DsaSet) -> dict[int, float]:
    """Three of those ways, with chances that give the same mean numbers of rounds, of rows and of responses checked."""
    rows, chances = scheme.rows, failure_chances(scheme)
    rejected = sum(chances)
    responses = sum(chance * min(index + 1, scheme.columns) for index, chance in enumerate(chances[rows:]))
    skipped_rows = sum(chance * (rows - 1 - index) for index, chance in enumerate(chances[:rows]))
    late = ceil(responses / sum(chances[rows:]))
    at_first_row, at_response = skipped_rows / (rows - 1), responses / late
    return {0: at_first_row, rows - 1: rejected - at_first_row - at_response, rows + late - 1: at_response}


def _few_hints(scheme: DsaSet) -> float:
    """A coefficient of c t0 is near normal, and needs a hint if it carries the low bits out of their interval."""
    deviation = sqrt(scheme.weight / 12) * (1 << DROPPED_BITS)
    hint, places = deviation * sqrt(2 / pi) / (2 * scheme.gamma2), COEFFICIENTS * scheme.rows
    return sum(
        comb(places, count) * hint**count * (1 - hint) ** (places - count) for count in range(scheme.most_hints + 1)
    )
