"""Our code beside wolfSSL, Mbed TLS, BearSSL and p256-m, each at its best. It ends with the tables of the manual.

Lists in LIBRARY_TARGETS, LIBRARY_PEERS, LIBRARY_CURVES and LIBRARY_BITS run a part. An empty one leaves that part out.
"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from benchmarks.figures import Figure
from benchmarks.peers.ours import Ours, measure_ours
from benchmarks.peers.tables import Contest, contest_table, export_table
from benchmarks.peers.tuned import PEERS, beside_peers, fastest_in
from cyclescout.explorer import Exploration, Options, load_target, load_workload


@dataclass(frozen=True)
class Goals:
    private: float | None = None
    public: float | None = None
    million_instructions: float | None = None


GOALS = {
    "cortex-m4": Goals(2.4, 1.3, 12),
    "cortex-m4f": Goals(2.6, 1.3, 12),
    "cortex-m0plus": Goals(1.4, 1, 114),
    "ibex": Goals(2, 1.5, 43),
}
CONTESTED_BITS = 2048
"""Tuning every library for longer keys would take an hour, so those are compared only with BearSSL, the smallest."""
CURVE_WORKLOADS = {"p256": ("ecdh", "ecdsa"), "x25519": ("ecdh",), "ed25519": ("ed25519",), "p384": ("ecdh", "ecdsa")}


def measure() -> Iterator[Figure]:
    targets, peers, contests, exports = _chosen("TARGETS", GOALS), _chosen("PEERS", PEERS), [], {}
    for curve in _chosen("CURVES", CURVE_WORKLOADS):
        for contest in (contest for target in targets for contest in _on_curve(curve, target, peers)):
            contests.append(contest)
            theirs = ", ".join(f"{name} {cycles:,}" for name, cycles in contest.peers.items())
            what = f"{contest.operation} on {contest.target}: our {contest.ours:,} cycles over the best of {theirs}"
            yield Figure(what, contest.share, "×", at_most=1)
    for bits in map(int, _chosen("BITS", ("2048", "4096"))):
        for target in targets:
            place, is_contested = f"RSA-{bits} on {target}", bits == CONTESTED_BITS
            exports[bits, target], by_stage = _on_rsa(bits, target, peers if is_contested else [])
            if is_contested:
                contests += by_stage.values()
                yield from _contest_figures(place, by_stage, exports[bits, target], GOALS.get(target, Goals()))
            yield from _export_figures(place, exports[bits, target])
    print(f"\n{contest_table(contests, peers)}\n\n{export_table(exports) if exports else ''}")


def _chosen(name: str, everything: Iterable[str]) -> list[str]:
    return os.environ.get(f"LIBRARY_{name}", " ".join(everything)).split()


def _best_cycles(result: Exploration, stage: str) -> dict[str, int]:
    rows = {peer.name: fastest_in(stage, peer) for peer in result.alternatives}
    return {name: row.cycles_by_stage[stage] for name, row in rows.items() if row}


def _on_curve(curve: str, target: str, peers: list[str]) -> Iterator[Contest]:
    """Both sides may use only what can be shipped."""
    for workload in CURVE_WORKLOADS[curve]:
        result = beside_peers(workload, target, Options(settings={} if workload == curve else {"curve": curve}), peers)
        for stage in result.stages:
            assert stage.winner.deployable
            assert stage.winner.basis == "simulated"
            if theirs := _best_cycles(result, stage.name):
                yield Contest(f"{curve} {stage.name}", target, stage.winner.cycles, theirs)


def _on_rsa(bits: int, target: str, peers: list[str]) -> tuple[Ours, dict[str, Contest]]:
    """The libraries may give up blinding and constant time. Each stage is tuned alone, for sizes of its own."""
    workload, options = load_workload("rsa"), Options(bits=bits, verify=0, include_unsafe=True)
    names, results = list(dict.fromkeys(("bearssl", *peers))), {}
    for stage in workload.stages:
        results[stage.name] = beside_peers(workload.model_copy(update={"stages": [stage]}), target, options, names)
    ours = measure_ours(load_target(target), bits, results["private"].alternatives[0].ranking[0])
    return ours, {
        name: Contest(f"RSA-{bits} {name}", target, own.cost.cycles, _best_cycles(results[name], name))
        for name, own in (("private", ours.private), ("public", ours.public))
    }


def _contest_figures(place: str, contests: dict[str, Contest], ours: Ours, goals: Goals) -> Iterator[Figure]:
    for name, contest in contests.items():
        yield Figure(
            f"{place}, {name}: the best library's cycles over ours", 1 / contest.share, "×", getattr(goals, name)
        )
    instructions = ours.checked.cost.instructions / 1e6
    yield Figure(
        f"{place}, private with the check", instructions, "million instructions", None, goals.million_instructions
    )


def _export_figures(place: str, ours: Ours) -> Iterator[Figure]:
    ratio = ours.bearssl.cycles / ours.small.cost.cycles if ours.small else 0
    yield Figure(f"{place}, private: BearSSL's cycles over ours within its RAM and code", ratio, "×", 1)
    exported = [own for own in (ours.private, ours.checked, ours.public, ours.small) if own]
    cycles, code = (max(getattr(own, name) for own in exported) for name in ("cycles_off_percent", "code_off_percent"))
    yield Figure(f"{place}: an export's cycles against its row's, at worst", cycles, "%", at_most=2)
    yield Figure(f"{place}: an export's code against its row's, at worst", code, "%", at_most=5)
