"""The answer: time, RAM and flash, and whether they fit."""

from collections.abc import Iterator, Sequence

from cyclescout.common import units
from cyclescout.explorer.results import Exploration, Footprint, StageResult
from cyclescout.explorer.results.limits import chip_sizes
from cyclescout.explorer.results.rivals import ranked_rivals

_JOBS_IN_HEADLINE = 2
_CHOICES_NAMED = 3
_NOTABLE_PERCENT = 1


def rivals_of(result: Exploration) -> dict[str, list[StageResult]]:
    """By job, best first. One stage alone has no rival."""
    return ranked_rivals(result.stages, result.provenance.options.objective) if len(result.stages) > 1 else {}


def recommended_stages(result: Exploration) -> Sequence[StageResult]:
    return [rivals[0] for rivals in rivals_of(result).values()] or result.stages


def headline_of(result: Exploration, *, is_deployable: bool) -> str:
    if jobs := rivals_of(result):
        fitting = {job: best for job, (best, *_) in jobs.items() if best.footprint and best.footprint.fits}
        choices = [f"the best {job} is {best.name}" for job, best in fitting.items()][:_JOBS_IN_HEADLINE]
        answer = f"On {result.target}, {units.listed(choices)}." if choices else f"Nothing fits on {result.target}."
        if not is_deployable:
            answer += " Not every choice may be shipped."
        return answer
    cost = _cost(result, result.totals.adaptive, result.footprint, result.stages)
    sentences = [f"{result.workload} on {result.target} takes {cost}."]
    if not result.footprint.fits:
        sentences.append("Nothing fits the limits; this comes nearest.")
    elif result.limits.are_asked_for:
        sentences.append("It fits the limits.")
    if not is_deployable:
        sentences.append("It must not be shipped.")
    return " ".join(sentences)


def answer_of(result: Exploration) -> tuple[str, ...]:
    if jobs := rivals_of(result):
        return *(_best_rival(result, job, rivals) for job, rivals in jobs.items()), *_memory_words(result)
    totals, footprint = result.totals, result.footprint
    said = [*footprint.broken_limits, *_layout_words(result), *result.facts, *_wire_words(result), *_held_words(result)]
    said.append(f"The winners take {saving_words(totals.adaptive, totals.conventional)}.")
    said += _shared_words(result)
    said += _memory_words(result)
    if totals.today:
        said.append(f"They take {saving_words(totals.adaptive, totals.today, 'you have today')}.")
    else:
        said += (
            f"Stage {stage.name} takes {saving_words(stage.winner.cycles, stage.today_cycles, 'you have today')}."
            for stage in result.stages
            if stage.today_cycles
        )
    if energy_uj := result.microjoules(totals.adaptive):
        said.append(f"They need an estimated {units.decimal(energy_uj)} µJ.")
    if result.provenance.options.deadline_ms and footprint.fits:
        said.append(f"The longest operation takes up to {units.duration(footprint.longest_ms)}.")
    return tuple(said)


def saving_words(cycles: float, other_cycles: float, other: str = "the conventional choices") -> str:
    percent = 100 * (1 - cycles / other_cycles)
    if round(percent, 1) == 0:
        return f"as many cycles as {other}"
    return f"{units.percent(abs(percent))} {'fewer' if percent > 0 else 'more'} cycles than {other}"


def _layout_words(result: Exploration) -> Iterator[str]:
    cycles = result.footprint.shipped_cycles
    if cycles and abs(percent := 100 * (cycles / result.totals.adaptive - 1)) >= _NOTABLE_PERCENT:
        time = f"{units.duration(result.milliseconds(cycles))} ({units.change(percent)})"
        yield f"Linked as exported it takes an estimated {time}, since the order of functions decides cache misses."


def _memory_words(result: Exploration) -> Iterator[str]:
    if result.limits.code_in_ram:
        yield "Code and constants run from RAM, so they count toward both the RAM and the flash."
    footprint, sizes = result.footprint, chip_sizes(result.provenance.target)
    needs = (
        ("RAM", footprint.needed_ram_bytes, sizes.get("ram")),
        ("flash", footprint.needed_code_bytes, sizes.get("code")),
    )
    shares = [
        f"{units.percent(100 * needed / size)} of the chip's {size / 1024:,g} KiB of {memory}"
        for memory, needed, size in needs
        if needed and size
    ]
    if shares and not rivals_of(result):
        yield f"They fill {units.listed(shares)}."


def _wire_words(result: Exploration) -> Iterator[str]:
    if not (wire := result.wire_bytes):
        return
    said = f"It sends {wire.sent:,} bytes and receives {wire.received:,}"
    if result.wire_ms:
        total = units.duration(result.wire_ms + result.milliseconds(result.totals.adaptive))
        said += f", which at {result.link_kbps:,} kbit/s adds {units.duration(result.wire_ms)} and makes {total}"
    yield f"{said}."


def _held_words(result: Exploration) -> Iterator[str]:
    for stage in result.stages:
        if stage.name == result.footprint.peak_stage and stage.held_ram_bytes:
            yield f"RAM peaks in {stage.name}, with {stage.held_ram_bytes:,} bytes held between stages."


def _shared_words(result: Exploration) -> Iterator[str]:
    for choice in result.shared_choices[:_CHOICES_NAMED]:
        values = units.listed([f"{name}={value}" for name, value in choice.values.items()])
        if choice is result.shared_choices[0]:
            yield f"They share {values}."
            continue
        drawback = "" if choice.deployable else " and must not be shipped"
        drawback = drawback if choice.fits else " and break a limit"
        time = units.duration(result.milliseconds(choice.cycles))
        yield f"With {values} they would take {time} ({choice.basis}){drawback}."


def _cost(result: Exploration, cycles: int, footprint: Footprint, stages: Sequence[StageResult]) -> str:
    time = units.duration(result.milliseconds(cycles))
    costs = [f"{time} on average" if any(stage.winner.p99_cycles for stage in stages) else time]
    if footprint.needed_ram_bytes and footprint.needed_code_bytes:
        costs += [f"{footprint.needed_ram_bytes:,} bytes of RAM", f"{footprint.needed_code_bytes:,} bytes of flash"]
    return units.listed(costs)


def _best_rival(result: Exploration, job: str, rivals: Sequence[StageResult]) -> str:
    best = rivals[0]
    assert best.footprint is not None
    cost = _cost(result, best.winner.cycles, best.footprint, [best])
    if best.footprint.fits:
        return f"Best {job}: {best.name}, at {cost}."
    return f"No {job} fits the limits; {best.name} comes nearest. {' '.join(best.footprint.broken_limits)}"
