"""Our export beside BearSSL, Mbed TLS and wolfSSL. LIBRARY_BITS=2048 or LIBRARY_TARGETS=ibex runs a part.

It prints the tables of docs/libraries.md after its figures.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from benchmarks.figures import Figure
from benchmarks.peers.measuring import measure_setting
from benchmarks.peers.ours import Ours, measure_ours
from benchmarks.peers.settings import BEARSSL, settings_for
from benchmarks.peers.tables import Peers, tables
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.keys import seeded_rsa_key
from cyclescout.native.targets import load_target


@dataclass(frozen=True)
class Goals:
    private: float | None = None
    public: float | None = None
    million_instructions: float | None = None


GOALS = {"ibex": Goals(1.8, 1.5, 43), "cortex-m4": Goals(1.35, 1.3, 12), "cortex-m0plus": Goals(1.05, 1, 114)}
"""For RSA-2048."""


def measure() -> Iterator[Figure]:
    found = {}
    for bits in map(int, os.environ.get("LIBRARY_BITS", "2048 4096").split()):
        for name in os.environ.get("LIBRARY_TARGETS", " ".join(GOALS)).split():
            target, key = load_target(name), seeded_rsa_key(bits, 65537, "libraries")
            settings = settings_for(target.isa, bits)
            costs = parallel_map(partial(measure_setting, target=target, key=key), settings)
            peers = dict(zip(settings, costs, strict=True))
            bearssl = [own["private"] for setting, own in peers.items() if setting.library == BEARSSL]
            ours = measure_ours(target, bits, min(bearssl, key=lambda cost: cost.cycles))
            found[bits, name] = peers, ours
            yield from _figures(f"RSA-{bits} on {name}", peers, ours, GOALS[name] if bits == 2048 else Goals())
    print(f"\n{tables(found)}")


def _figures(place: str, peers: Peers, ours: Ours, goals: Goals) -> Iterator[Figure]:
    for operation, own in (("private", ours.private), ("public", ours.public)):
        ratio = min(costs[operation].cycles for costs in peers.values()) / own.cost.cycles
        yield Figure(
            f"{place}, {operation}: the best library's cycles over ours", ratio, "×", getattr(goals, operation)
        )
    instructions = ours.checked.cost.instructions / 1e6
    yield Figure(
        f"{place}, private with the check", instructions, "million instructions", None, goals.million_instructions
    )
    if ours.small or goals.private:
        ratio = ours.bearssl.cycles / ours.small.cost.cycles if ours.small else 0
        yield Figure(
            f"{place}, private: BearSSL's cycles over ours within its RAM and code", ratio, "×", goals.private and 1
        )
    every = [each for each in (ours.private, ours.checked, ours.public, ours.small) if each]
    cycles, code = (max(getattr(each, name) for each in every) for name in ("cycles_off_percent", "code_off_percent"))
    yield Figure(f"{place}: an export's cycles against its row's, at worst", cycles, "%", at_most=2)
    yield Figure(f"{place}: an export's code against its row's, at worst", code, "%", at_most=5)
