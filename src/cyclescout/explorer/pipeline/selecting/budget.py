"""Chooses one program a stage under joint limits. Stages that use the same routines pay for them once.

It is a small integer program: a variable for each offer, and one for each piece of code that several stages could use.
"""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from math import inf
from typing import Literal

import numpy as np

Aim = Literal["mean_cycles", "longest_cycles", "code_bytes"]


@dataclass(frozen=True, slots=True)
class Offer:
    program: str
    mean_cycles: float
    longest_cycles: float
    symbols: frozenset[str]
    own_bytes: int = 0


def best_set(
    stages: Sequence[Sequence[Offer]],
    sizes: Mapping[str, int],
    least: Aim,
    max_bytes: float = inf,
    max_cycles: float = inf,
) -> list[Offer] | None:
    """None if no set is within the limits. Of sets with the least code, it is the fastest."""
    if not all(stages):
        return None
    if least == "code_bytes":
        smallest = _solve(stages, sizes, least, max_bytes, max_cycles)
        return smallest and best_set(stages, sizes, "mean_cycles", _code_bytes(smallest, sizes), max_cycles)
    if sum(min(offer.longest_cycles for offer in offers) for offers in stages) > max_cycles:
        return None
    fastest = [min(offers, key=lambda offer: getattr(offer, least)) for offers in stages]
    if _code_bytes(fastest, sizes) <= max_bytes and sum(offer.longest_cycles for offer in fastest) <= max_cycles:
        return fastest
    return _solve(stages, sizes, least, max_bytes, max_cycles)


def _code_bytes(offers: Sequence[Offer], sizes: Mapping[str, int]) -> int:
    symbols = frozenset[str]().union(*(offer.symbols for offer in offers))
    return sum(sizes[name] for name in symbols) + sum(offer.own_bytes for offer in offers)


def _worthwhile(offers: Sequence[Offer], sizes: Mapping[str, int], shared: Set[str]) -> dict[Offer, Offer]:
    """Those that no other beats whatever the other stages take, by copies that list only shared symbols."""
    kept: dict[Offer, Offer] = {}
    for offer in sorted(offers, key=lambda offer: offer.mean_cycles):
        own_bytes = offer.own_bytes + sum(sizes[name] for name in offer.symbols - shared)
        symbols = offer.symbols & shared
        if not any(
            faster.symbols <= symbols
            and faster.own_bytes <= own_bytes
            and faster.longest_cycles <= offer.longest_cycles
            for faster in kept
        ):
            kept[replace(offer, symbols=symbols, own_bytes=own_bytes)] = offer
    return kept


def _solve(
    stages: Sequence[Sequence[Offer]], sizes: Mapping[str, int], least: Aim, max_bytes: float, max_cycles: float
) -> list[Offer] | None:
    from scipy import optimize

    users = Counter(name for offers in stages for name in {name for offer in offers for name in offer.symbols})
    shared = sorted(name for name, count in users.items() if count > 1)
    kept = [_worthwhile(offers, sizes, set(shared)) for offers in stages]
    offers = [offer for own in kept for offer in own]
    in_stage = np.repeat(np.eye(len(kept), dtype=bool), [len(own) for own in kept], axis=1)
    # Symbols that the same offers use are one piece.
    pieces = Counter[tuple[bool, ...]]()
    for name in shared:
        pieces[tuple(name in offer.symbols for offer in offers)] += sizes[name]
    # A piece is paid for if a stage takes any of the offers that use it.
    payments = [
        np.concatenate([takers, -payment])
        for uses, payment in zip(pieces, np.eye(len(pieces)), strict=True)
        for takers in in_stage & uses
        if takers.any()
    ]
    sums = {
        "code_bytes": [offer.own_bytes for offer in offers] + list(pieces.values()),
        "mean_cycles": [offer.mean_cycles for offer in offers] + [0] * len(pieces),
        "longest_cycles": [offer.longest_cycles for offer in offers] + [0] * len(pieces),
    }
    constraints = [optimize.LinearConstraint(np.pad(in_stage, ((0, 0), (0, len(pieces)))), 1, 1)]
    constraints += [optimize.LinearConstraint(payments, ub=0)] if payments else []
    limits = {"code_bytes": max_bytes, "longest_cycles": max_cycles}
    constraints += [optimize.LinearConstraint(sums[name], ub=most) for name, most in limits.items() if most < inf]
    # The solver's own simplifying takes longer than the search.
    options = {"mip_rel_gap": 0, "presolve": False}
    found = optimize.milp(sums[least], integrality=1, bounds=(0, 1), constraints=constraints, options=options)
    originals = (offer for own in kept for offer in own.values())
    return None if found.x is None else [offer for offer, taken in zip(originals, found.x, strict=False) if taken > 0.5]
