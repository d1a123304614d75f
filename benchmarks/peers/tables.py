"""The comparison as Markdown."""

from collections.abc import Iterator, Mapping

from benchmarks.peers.measuring import Cost
from benchmarks.peers.ours import Ours
from benchmarks.peers.settings import Setting

Peers = Mapping[Setting, Mapping[str, Cost]]
Found = Mapping[tuple[int, str], tuple[Peers, Ours]]
"""By key size and target."""


def tables(found: Found) -> str:
    lines = []
    for target in dict.fromkeys(target for _, target in found):
        sizes = {bits: each for (bits, name), each in found.items() if name == target}
        lines += [f"## {target}", "", *_libraries({bits: peers for bits, (peers, _) in sizes.items()}), ""]
        lines += [*_ours({bits: ours for bits, (_, ours) in sizes.items()}), ""]
    return "\n".join(lines)


def _row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def _millions(cycles: int) -> str:
    return f"{cycles / 1e6:,.{1 if cycles >= 10**7 else 2}f}"


def _libraries(sizes: Mapping[int, Peers]) -> Iterator[str]:
    """Each library's fastest settings are bold. RAM and code are those of the private operation."""
    columns = [f"{bits} {name}" for bits in sizes for name in ("private", "public", "RAM", "code")]
    yield _row("library", "setting", *columns)
    yield "|---|---|" + "--:|" * len(columns)
    for same in zip(*sizes.values(), strict=True):
        cells = []
        for setting, peers in zip(same, sizes.values(), strict=True):
            for operation, cost in peers[setting].items():
                best = min(costs[operation].cycles for each, costs in peers.items() if each.library == setting.library)
                cells.append(f"**{text}**" if (text := _millions(cost.cycles)) == _millions(best) else text)
            cells += [f"{peers[setting]['private'].ram_bytes:,}", f"{peers[setting]['private'].code_bytes:,}"]
        yield _row(same[0].library.title, same[0].label, *cells)


def _ours(sizes: Mapping[int, Ours]) -> Iterator[str]:
    yield _row("our export", "configuration", "cycles", "RAM", "code")
    yield "|---|---|--:|--:|--:|"
    for bits, ours in sizes.items():
        for title, own in (
            ("private", ours.private),
            ("private, with the check", ours.checked),
            ("private, within BearSSL's RAM and code", ours.small),
            ("public", ours.public),
        ):
            yield _our_row(f"{bits} {title}", *((f"`{own.config}`", own.cost) if own else ("none fits", None)))
            if title in ("private", "public"):
                cost = ours.with_gcc.get(title)
                yield _our_row(
                    f"{bits} {title}", f"the same, built with GCC{'' if cost else ': not constant time'}", cost
                )


def _our_row(title: str, what: str, cost: Cost | None) -> str:
    cells = (_millions(cost.cycles), f"{cost.ram_bytes:,}", f"{cost.code_bytes:,}") if cost else ("",) * 3
    return _row(title, what, *cells)
