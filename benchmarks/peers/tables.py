"""The comparison as Markdown."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from tabulate import tabulate

from benchmarks.peers.ours import Ours
from cyclescout.common.units import MISSING


@dataclass(frozen=True)
class Contest:
    """One operation on one core, in cycles."""

    operation: str
    target: str
    ours: int
    peers: Mapping[str, int]
    """Each at its best."""

    @property
    def share(self) -> float:
        return self.ours / min(self.peers.values())


def contest_table(contests: Iterable[Contest], peers: list[str]) -> str:
    def line(contest: Contest) -> list[str]:
        cycles = (contest.ours, *map(contest.peers.get, peers))
        thousands = (f"{count / 1000:,.0f}" if count else MISSING for count in cycles)
        return [f"`{contest.target}`", contest.operation, *thousands, f"{contest.share:.2f}"]

    headers = ["core", "operation", "ours", *peers, "ours over the best"]
    alignment = ["left", "left", *["right"] * (len(peers) + 2)]
    return tabulate(map(line, contests), headers, "pipe", colalign=alignment, disable_numparse=True)


def export_table(found: Mapping[tuple[int, str], Ours]) -> str:
    """Our RSA, by key size and target."""
    lines = (
        (f"`{target}`", f"{bits} {title}", *cells)
        for (bits, target), ours in found.items()
        for title, *cells in _exports(ours)
    )
    return tabulate(lines, ["core", "our export", "configuration", "cycles", "RAM", "code"], "pipe", intfmt=",")


def _exports(ours: Ours) -> Iterator[tuple[str, str, int, int, int]]:
    exported = {
        "private": ours.private,
        "private, with the check": ours.checked,
        "private, within BearSSL's RAM and code": ours.small,
        "public": ours.public,
    }
    for title, own in exported.items():
        if own:
            yield title, f"`{own.config}`", own.cost.cycles, own.cost.ram_bytes, own.cost.code_bytes
        if cost := ours.with_gcc.get(title):
            yield title, "the same, built with GCC", cost.cycles, cost.ram_bytes, cost.code_bytes
