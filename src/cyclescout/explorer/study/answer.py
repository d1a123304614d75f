"""A study's findings in plain words, and what they assume."""

from collections.abc import Iterator, Sequence

from cyclescout.common.units import listed
from cyclescout.explorer.study.results import ALL_INSTRUCTIONS, Finding, KernelResult, StudiedTarget
from cyclescout.native.targets import Target

DEPENDENCES = "dependences"
"""What limits the dataflow machine."""
NEAR_DATAFLOW_PERCENT = 90
_WORTHWHILE = 1.02
_AS_TIGHT = 0.95
_MAX_NAMED = 3
_LIMIT_WORDS = {
    "aliasing": "loads that wait for earlier stores",
    "branches": "mispredicted branches",
    "issue": "the issue width",
    "memory": "the caches and memory",
    "resources": "the number of functional units",
    "window": "the size of the window",
}

Found = Sequence[tuple[str, Finding]]
"""Each with its kernel's title."""


def answer_of(focus: str, targets: Sequence[StudiedTarget], kernels: Sequence[KernelResult]) -> tuple[str, ...]:
    """About the target called `focus`. The first sentence can stand alone."""
    target = next(target for target in targets if target.name == focus)
    found = [(_in_a_sentence(kernel), kernel.on(focus)) for kernel in kernels]
    on_instructions = list(_on_instructions(target, found))
    parts = (
        *on_instructions[:1],
        _on_limits(focus, found),
        *on_instructions[1:],
        _on_machines(targets, kernels),
        _on_prediction(found),
    )
    title, first = found[0]
    return tuple(part for part in parts if part) or (f"On {focus}, {title} takes {first.cycles:,} simulated cycles.",)


def _in_a_sentence(kernel: KernelResult) -> str:
    return kernel.title if kernel.data_bytes else kernel.title.lower()


def _on_instructions(target: StudiedTarget, found: Found) -> Iterator[str]:
    gains = [
        (gain, title) for title, finding in found for gain in finding.gains if gain.instruction != ALL_INSTRUCTIONS
    ]
    helped: dict[str, list[str]] = {}
    gains.sort(key=lambda titled: -titled[0].speed_up)
    for gain, title in gains:
        if gain.speed_up >= _WORTHWHILE:
            helped.setdefault(gain.instruction, []).append(f"{gain.speed_up:.2f}× on {title}")
    if not helped:
        if target.tried:
            yield f"On {target.name}, none of the new instructions buys as much as 2 % in simulation."
        return
    best, title = gains[0]
    yield (
        f"On {target.name}, {best.instruction.upper()} buys most: "
        f"in simulation, {title} runs {best.speed_up:.2f}× as fast with it as without."
    )
    clauses = [
        f"{name.upper()} buys {listed(gains[:_MAX_NAMED] + _others(len(gains) - _MAX_NAMED))}."
        for name, gains in helped.items()
    ]
    used = {gain.instruction for gain, _ in gains}
    if idle := [name.upper() for name in target.tried if name in used and name not in helped]:
        clauses.append(f"{listed(idle)} {'buy' if idle[1:] else 'buys'} less than 2 %.")
    if unused := [name.upper() for name in target.tried if name not in used]:
        clauses.append(f"No variant here uses {listed(unused, 'or')}.")
    yield f"Each alone, {' '.join(clauses)}"


def _others(count: int) -> list[str]:
    return [f"less on {count} more"] if count > 0 else []


def _on_limits(focus: str, found: Found) -> str:
    near = [title for title, finding in found if finding.limited_by == DEPENDENCES]
    by_limits: dict[str, list[tuple[str, Finding]]] = {}
    for title, finding in found:
        if finding.limited_by not in (None, DEPENDENCES):
            by_limits.setdefault(_costliest_limits(finding), []).append((title, finding))
    sentences = []
    if near:
        verb, whom = ("run", "them") if near[1:] else ("runs", "it")
        sentences.append(
            f"{listed(near)} {verb} within {100 - NEAR_DATAFLOW_PERCENT} % of the speed of a machine without limits, "
            f"so only shorter chains of operations can do much for {whom}."
        )
    for limits, held in by_limits.items():
        shares = listed([f"{finding.percent_of_dataflow:.0f} %" for _, finding in held])
        speed = "that speed" if sentences else "the speed of a machine without limits"
        sentences.append(
            f"{listed([title for title, _ in held])} {'reach' if held[1:] else 'reaches'} {shares} of {speed}, "
            f"held back most by {limits}."
        )
    return " ".join(
        sentence[0].upper() + sentence[1:] if place else f"On {focus}, {sentence}"
        for place, sentence in enumerate(sentences)
    )


def _costliest_limits(found: Finding) -> str:
    """Limits overlap, and one that is as tight as the tightest would take its place."""
    most = max(bottleneck.cycles for bottleneck in found.bottlenecks)
    return listed(
        [
            _LIMIT_WORDS.get(bottleneck.limit, bottleneck.limit)
            for bottleneck in found.bottlenecks
            if bottleneck.cycles >= _AS_TIGHT * most
        ]
    )


def _on_machines(targets: Sequence[StudiedTarget], kernels: Sequence[KernelResult]) -> str:
    baseline, *others = targets
    if not others:
        return ""
    if means := [(target.name, target.mean_speed_up.geometric) for target in others if target.mean_speed_up]:
        count = sum(1 for kernel in kernels if kernel.data_bytes)
        subject, ratios = f"the {count} symmetric kernels run, as a geometric mean,", means
    else:
        subject = f"{_in_a_sentence(kernels[0])} runs"
        ratios = [(target.name, kernels[0].on(target.name).speed_up) for target in others]
    speeds = listed([f"{ratio:.2f}× as fast on {name}" for name, ratio in ratios])
    return f"Cycle for cycle against {baseline.name}, {subject} {speeds}."


def _on_prediction(found: Found) -> str:
    shares = [
        (finding.predictability.data_percent, title)
        for title, finding in found
        if finding.predictability and finding.predictability.data_percent is not None
    ]
    if not shares:
        return ""
    most, title = max(shares)
    return f"A last-value predictor is right about at most {most:.1f} % of the results that follow the data ({title})."


def notes_on(cores: Sequence[Target]) -> tuple[str, ...]:
    def named(chosen: Sequence[Target], what: str) -> list[str]:
        return [f"{listed([core.name for core in chosen])}: {what}"] if chosen else []

    riscv = [core for core in cores if core.instruction_set.family == "riscv"]
    out_of_order = [core for core in riscv if core.out_of_order]
    alpha = "The out-of-order machines are models after Burke, McDonald and Austin; RV64 stands in for their Alpha."
    return (
        "Every figure is simulated, and every run's output is checked against its oracle.",
        "Each machine runs the variant that is fastest on it, whether or not its timing hides secrets.",
        "Speed-ups compare cycles, not clocks or areas. An instruction that a target lacks gets its default cost.",
        *([alpha] if out_of_order else []),
        *named(
            [core for core in cores if core.out_of_order and core.out_of_order.start == "warm"],
            "caches and the branch predictor start warm, as they do for a kernel that is in steady use.",
        ),
        *named(
            [core for core in riscv if core not in out_of_order],
            "an in-order core has no bottleneck analysis, and starts each kernel with the caches that key set-up left.",
        ),
        *named([core for core in cores if core not in riscv], "only RISC-V cores take the new instructions."),
    )
