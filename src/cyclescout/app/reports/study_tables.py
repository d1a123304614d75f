"""A study in tables, for the terminal, the reports and the dashboard."""

from collections.abc import Callable, Sequence

from cyclescout.app.reports.tables import Table
from cyclescout.common import units
from cyclescout.explorer.study.results import ALL_INSTRUCTIONS, Finding, KernelResult, Mean, StudiedTarget, Study

NO_ROTATES = "No rotates"


def short_title(kernel: KernelResult) -> str:
    return kernel.title if kernel.data_bytes else kernel.name


def focus_first(study: Study, focus: str) -> list[StudiedTarget]:
    return sorted(study.targets, key=lambda target: target.name != focus)


def comparison_tables(study: Study) -> list[Table]:
    tables = [_speed_ups(study)]
    if study.kernels[0].without_rotates:
        tables += [_speed_ups_over_no_rotates(study)]
    return tables


def _speed_ups(study: Study) -> Table:
    others = study.targets[1:]
    lines = [
        [
            short_title(kernel),
            units.whole(kernel.findings[0].cycles),
            *(units.factor(finding.speed_up) for finding in kernel.findings[1:]),
        ]
        for kernel in study.kernels
    ]
    means = [[line[0], "", *line[1:]] for line in _mean_lines([target.mean_speed_up for target in others])]
    return Table(
        f"Speed-up over {study.baseline}" if others else f"Cycles on {study.baseline}",
        "Simulated, with the fastest variant on each machine." + _means_note(study, means),
        ["Kernel", f">Cycles on {study.baseline}", *(f">{target.name}" for target in others)],
        lines + means,
    )


def _speed_ups_over_no_rotates(study: Study) -> Table:
    lines = [
        [
            short_title(kernel),
            units.whole(kernel.without_rotates.cycles if kernel.without_rotates else None),
            *(units.factor(finding.speed_up_over_no_rotates or 0) for finding in kernel.findings),
        ]
        for kernel in study.kernels
    ]
    means = _mean_lines([target.mean_speed_up_over_no_rotates for target in study.targets])
    return Table(
        f"Speed-up over {study.baseline} without rotates",
        "Simulated. Without them, a rotation is shifts and an OR." + _means_note(study, means),
        ["Kernel", ">Cycles without", *(f">{target.name}" for target in study.targets)],
        lines + [[line[0], "", *line[1:]] for line in means],
    )


def _mean_lines(means: Sequence[Mean | None]) -> list[list[str]]:
    known = [mean for mean in means if mean]
    geometric = ["Geometric mean", *(units.factor(mean.geometric) for mean in known)]
    return [geometric, ["Arithmetic mean", *(units.factor(mean.arithmetic) for mean in known)]] if known else []


def _means_note(study: Study, means: Sequence[object]) -> str:
    left_out = [kernel.name for kernel in study.kernels if not kernel.data_bytes]
    return f" The means leave out {', '.join(left_out)}." if means and left_out else ""


def _by_kernel(study: Study, target: StudiedTarget, cells: Callable[[Finding], list[str]]) -> list[list[str]]:
    return [[short_title(kernel), *cells(kernel.on(target.name))] for kernel in study.kernels]


def variants_table(study: Study, target: StudiedTarget) -> Table:
    def cells(found: Finding) -> list[str]:
        per_cycle = f"{found.instructions / found.cycles:.2f}"
        return [found.config, units.whole(found.cycles), units.decimal(found.cycles_per_byte), per_cycle]

    headers = ["Kernel", "Fastest variant", ">Cycles", ">Cycles a byte", ">Instructions a cycle"]
    return Table(
        f"What runs on {target.name}",
        "The variant with the fewest simulated cycles.",
        headers,
        _by_kernel(study, target, cells),
    )


def tried_instructions(study: Study, target: StudiedTarget) -> list[str]:
    has_all = any(kernel.on(target.name).gain_of(ALL_INSTRUCTIONS) for kernel in study.kernels)
    return [*target.tried, *[ALL_INSTRUCTIONS] * has_all]


def instruction_heading(name: str) -> str:
    return "Together" if name == ALL_INSTRUCTIONS else name.upper()


def gains_table(study: Study, target: StudiedTarget) -> Table | None:
    if not (names := tried_instructions(study, target)):
        return None

    def cells(found: Finding) -> list[str]:
        return [units.factor(gain.speed_up) if gain else units.MISSING for gain in map(found.gain_of, names)]

    held = ", ".join(name.upper() for name in target.held)
    others = f"While one is tried, the machine has {f'only {held} besides' if held else 'none of the others'}"
    others += f"; Together adds {'all the others' if held else 'them all'} at once" * (ALL_INSTRUCTIONS in names)
    return Table(
        f"What each instruction buys on {target.name}",
        f"Simulated speed-up over the same machine without it. {others}. A dash means that no variant uses it.",
        ["Kernel", *(f">{instruction_heading(name)}" for name in names)],
        _by_kernel(study, target, cells),
    )


def bottlenecks_table(study: Study, target: StudiedTarget) -> Table | None:
    if not (limits := study.kernels[0].on(target.name).bottlenecks):
        return None

    def cells(found: Finding) -> list[str]:
        return [*(units.percent(share, 0) for share in found.percents_of_dataflow), found.limited_by or ""]

    return Table(
        f"What limits {target.name}",
        "Simulated speed, as a share of the dataflow machine's, when one limit of this machine is put back.",
        ["Kernel", *(f">{bottleneck.limit.capitalize()}" for bottleneck in limits), ">All", "Limited by"],
        _by_kernel(study, target, cells),
    )


def mix_table(study: Study, target: StudiedTarget) -> Table | None:
    if not (operations := study.kernels[0].on(target.name).mix):
        return None

    def cells(found: Finding) -> list[str]:
        return [units.percent(100 * count / sum(found.mix.values()), 0) for count in found.mix.values()]

    return Table(
        f"Operation mix on {target.name}",
        "Shares of the simulated instructions. Shifts count as logic, and loads that the data steers as substitutions.",
        ["Kernel", *(f">{name.capitalize()}" for name in operations)],
        _by_kernel(study, target, cells),
    )


def predictability_table(study: Study, target: StudiedTarget) -> Table | None:
    def cells(found: Finding) -> list[str]:
        shares = found.predictability
        assert shares is not None
        return [units.percent(share) for share in (shares.data_percent, shares.best_data_percent, shares.all_percent)]

    if not study.kernels[0].on(target.name).predictability:
        return None
    return Table(
        f"Last-value predictability on {target.name}",
        "How often a simulated instruction repeats its last result. The data path is what changes with the data; "
        "the rest is constants, addresses and keys.",
        ["Kernel", ">Data path", ">Its best instruction", ">All results"],
        _by_kernel(study, target, cells),
    )


def target_tables(study: Study, target: StudiedTarget) -> list[Table]:
    makers = (gains_table, bottlenecks_table, mix_table, predictability_table, variants_table)
    return [table for make in makers if (table := make(study, target))]


def glossary(study: Study) -> dict[str, list[tuple[str, str]]]:
    """By heading, the terms of its tables."""
    has_limits = any(finding.bottlenecks for finding in study.kernels[0].findings)
    tried = dict.fromkeys(name for target in study.targets for name in target.tried)
    sections = {
        "Kernels": [(short_title(kernel), kernel.work) for kernel in study.kernels],
        "Instructions": [(name.upper(), study.instruction_descriptions[name]) for name in tried],
        "Limits": [(name.capitalize(), words) for name, words in study.limit_descriptions.items() if has_limits],
    }
    return {heading: terms for heading, terms in sections.items() if terms}
