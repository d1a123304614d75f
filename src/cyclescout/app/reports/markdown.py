"""Reports as Markdown, short enough for a pull request."""

import re
from collections.abc import Iterable, Sequence
from itertools import starmap

from tabulate import tabulate

from cyclescout.app.reports import overview, repeat, study_tables, summary
from cyclescout.app.reports.alternatives import alternative_tables
from cyclescout.app.reports.batch_verdict import batch_verdict
from cyclescout.app.reports.columns import filled_columns
from cyclescout.app.reports.comparison.changes import Comparison, Part
from cyclescout.app.reports.matrix import BatchResults, Matrix, coordinate_text
from cyclescout.app.reports.messages import message_tables
from cyclescout.app.reports.schemes import compared_schemes, scheme_table
from cyclescout.app.reports.tables import Table
from cyclescout.app.reports.wire import wire_table
from cyclescout.app.storage.batches import BatchMember
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.measurements import StoredMeasurement
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.common import units
from cyclescout.explorer import Exploration, Row, StageResult
from cyclescout.explorer.results import Verdict
from cyclescout.explorer.results.verdict.answer import rivals_of, saving_words

_MOST_LINES = 25


def of_exploration(stored: StoredExploration) -> bytes:
    result = stored.result
    totals = [
        (
            f"{total.name}: {total.meaning}",
            units.decimal(result.milliseconds(total.cycles)),
            units.whole(total.cycles),
            units.percent(total.saving_percent),
        )
        for total in summary.totals(result)
    ]
    tables = [wire_table(result), *message_tables(result, result.stages)]
    tables += [table for alternative in result.alternatives for table in alternative_tables(result, alternative)]
    return _document(
        f"# Cyclescout: {_text(stored.name)}",
        *_verdict(result.verdict),
        _shares(result),
        *_contests(result),
        _table(["All stages", ">Time (ms)", f">Cycles ({result.totals_basis})", ">Saving"], totals) if totals else "",
        *(block for table in tables for block in _titled(table)),
        *(block for stage in result.stages for block in _stage(result, stage)),
        "## Repeat this run",
        *_steps(repeat.recipe_of(result)),
        _facts(repeat.circumstances(result)),
        f"Exploration `{stored.id}`, {units.moment(stored.created_at)}.",
    )


def _titled(table: Table | None) -> list[str]:
    return [f"## {_text(table.title)}", table.note, _table(table.headers, table.lines)] if table else []


def _verdict(verdict: Verdict) -> list[str]:
    sections = (f"- **{title}:** {_text(' '.join(sentences))}" for title, sentences in verdict.sections.items())
    return [f"**{_text(verdict.headline)}**", "\n".join(sections)]


def _shares(result: Exploration) -> str:
    if not result.stages[1:] or rivals_of(result):
        return ""
    groups = overview.shared_winners(result)
    total_cycles = sum(group.cycles for group in groups)
    lines = (
        (
            group.title,
            units.duration(result.milliseconds(group.cycles)),
            units.percent(100 * group.cycles / total_cycles),
            group.row.config,
        )
        for group in groups
    )
    return _table(["Where the time goes", ">Time", ">Share", "Winner"], lines)


def _contests(result: Exploration) -> list[str]:
    def line(rival: overview.Contender) -> list[str]:
        return [
            f"{rival.name} ({rival.objection})" if rival.objection else rival.name,
            *(units.duration(result.milliseconds(rival.cycles)), units.decimal(rival.cycles_per_byte)),
            *(units.whole(rival.ram_bytes), units.whole(rival.code_bytes), rival.basis),
        ]

    figures = [">Time", ">Cycles a byte", ">RAM (bytes)", ">Flash (bytes)", "Basis"]

    def table(title: str, contenders: list[overview.Contender]) -> str:
        columns = zip([title, *figures], *map(line, contenders), strict=True)
        headers, *lines = zip(*(column for column in columns if set(column[1:]) != {units.MISSING}), strict=True)
        return _table(headers, lines)

    return list(starmap(table, (overview.rivals(result) | overview.other_ways(result)).items()))


def _stage(result: Exploration, stage: StageResult) -> list[str]:
    winner, rows = stage.winner, summary.leaders(stage)
    columns = filled_columns(rows)

    def line(row: Row) -> list[str]:
        name = f"{row.config} (conventional)" if row.config == stage.conventional.config else row.config
        return [str(row.rank or units.MISSING), name, *(column.text(row) for column in columns)]

    def reason(pick: summary.Pick) -> str:
        basis = "an estimated" if winner.is_modelled else "a simulated"
        return f"{pick.title}: {pick.label}, {basis} {pick.gain}" if pick.gain else f"{pick.title}: {pick.label}"

    headings = (f">{column.heading}" if column.is_number else column.heading for column in columns)
    return [
        f"## Stage {_text(stage.name)}",
        f"_{_text(stage.description)}_" if stage.description else "",
        f"The best of {units.counted(stage.configuration_count, 'configuration')} is `{winner.config}`, at "
        f"**{units.decimal(result.milliseconds(winner.cycles))} ms** ({winner.basis}): "
        f"{saving_words(winner.cycles, stage.conventional.cycles)} ({stage.saving_basis}). "
        f"{summary.today_words(stage)}".strip(),
        _bullets(_text(reason(pick)) for pick in summary.picks(stage, winner)),
        *_warnings(winner),
        summary.deployable_words(stage),
        _table([">Rank", "Configuration", *headings], map(line, rows)),
        summary.left_out_words(stage),
    ]


def of_batch(found: BatchResults) -> bytes:
    batch, results, matrix = found.batch, found.results, Matrix(found.batch)

    def line(member: BatchMember) -> list[str]:
        return [
            *(coordinate_text(member.point[name]) for name in matrix.varying),
            *(units.decimal(member.adaptive_ms), units.whole(member.adaptive_cycles)),
            *(member.totals_basis or member.status, units.percent(member.saving_percent)),
            matrix.letters.get(member.id, units.MISSING) + (", which break a limit" if member.breaks_a_limit else ""),
        ]

    blocks = [
        f"# Cyclescout: batch {_text(batch.name or batch.id)}",
        *_verdict(batch_verdict(found)),
    ]
    if schemes := compared_schemes(found):
        blocks += _titled(scheme_table(schemes))
        blocks += [_bullets(_text(f"{line.label} is {line.objection}.") for line in schemes if line.objection)]
    if batch.members:
        headers = [*matrix.varying, ">Time (ms)", ">Cycles", "Basis", ">Saving", "Winners"]
        blocks += [f"Each time is that of all stages, with their own winners. {_text(matrix.constants)}".strip()]
        blocks += [_table(headers, map(line, batch.members))]
    if changes := matrix.changes:
        blocks += ["## Where a winner changes", _bullets(map(_text, changes))]
    for letter, members in matrix.groups.items():
        blocks += [f"## Winners {letter}"]
        for group in overview.winners_of_all(matrix.results_of(members, results)):
            blocks += [f"For {_text(group.title)}: `{group.row.config}`", *_warnings(group.row)]
    if matrix.failures:
        failures = (f"At {units.some_of(matrix.places_of(at))}: {why}" for why, at in matrix.failures.items())
        blocks += ["## Failures", _bullets(map(_text, failures))]
    if results:
        blocks += ["## Repeat these runs", *_steps(repeat.recipe_of(*results.values()))]
    return _document(*blocks, f"Batch `{batch.id}`, {units.moment(batch.created_at)}.")


def of_study(stored: StoredStudy) -> bytes:
    study = stored.result

    def tables(shown: Iterable[Table]) -> list[str]:
        return [
            block
            for table in shown
            for block in (f"### {_text(table.title)}", _text(table.note), _table(table.headers, table.lines))
        ]

    blocks = [f"# Cyclescout: study of {_text(stored.target)}", f"**{_text(study.answer[0])}**"]
    blocks += [
        *map(_text, study.answer[1:]),
        "## The machines compared",
        *tables(study_tables.comparison_tables(study)),
    ]
    for target in study_tables.focus_first(study, stored.target):
        blocks += [f"## Inside {_text(target.name)}", *tables(study_tables.target_tables(study, target))]
    blocks += ["## How far to trust it", _bullets(map(_text, study.notes))]
    for heading, terms in study_tables.glossary(study).items():
        blocks += [f"### {heading}", _bullets(_text(f"{term}: {words}") for term, words in terms)]
    return _document(
        *blocks,
        "## Repeat this study",
        *_steps(repeat.study_recipe(study)),
        _facts(repeat.study_circumstances(study)),
        f"Study `{stored.id}`, {units.moment(stored.created_at)}.",
    )


def of_measurement(stored: StoredMeasurement) -> bytes:
    result = stored.result
    lines = [
        (
            *(function.name, units.whole(function.cycles), units.percent(100 * result.share_of(function))),
            *map(units.whole, (function.calls, function.instructions, function.code_bytes)),
        )
        for function in result.functions
    ]
    made = result.provenance
    return _document(
        f"# Cyclescout: {_text(stored.name)}",
        *_verdict(result.verdict),
        *_cut_table(["Function", ">Own cycles", ">Share", ">Calls", ">Instructions", ">Code (bytes)"], lines),
        *(["## Repeat this run", *_steps(repeat.measurement_recipe(made))] if made else []),
        _facts(repeat.measurement_circumstances(made)) if made else "",
        f"Measurement `{stored.id}`, {units.moment(stored.created_at)}." if stored.id else "",
    )


def of_comparison(found: Comparison) -> bytes:
    has_limits, has_ram = found.passed is not None, any(part.ram.is_known for part in found.parts)
    columns = slice(None if has_limits else -1)
    figures = [
        (figure.title, figure.written(figure.base), figure.written(figure.new), figure.words, figure.limit_words)[
            columns
        ]
        for figure in found.figures
    ]

    def line(part: Part) -> list[str]:
        sizes = [part.ram.words, part.code.words] if has_ram else [part.code.words]
        cycles = units.whole(part.cycles.base), units.whole(part.cycles.new)
        return [part.name, *cycles, part.time.words, *sizes, part.remark]

    headers = [found.part_noun, ">Base cycles", ">New cycles", ">Time", *([">RAM"] if has_ram else []), ">Code", "Note"]
    names = dict.fromkeys((found.base.name, found.new.name))
    settings = _cut_table(["Setting", "Base", "New"], [(item.name, item.a, item.b) for item in found.differences])
    return _document(
        f"### Cyclescout: {_text(' → '.join(names))}",
        f"**{_text(found.headline)}**",
        _text(found.growth_words),
        *(["**Before you rely on this**", _bullets(map(_text, found.warnings))] if found.warnings else []),
        *_cut_table(["Figure", ">Base", ">New", ">Change", "Limit"][columns], figures),
        *_cut_table(headers, [line(part) for part in found.parts if part.has_changed]),
        *(["<details><summary>What was set differently</summary>", *settings, "</details>"] if settings else []),
        _text(" ".join(found.trust)),
    )


def _cut_table(headers: Sequence[str], lines: Sequence[Sequence[str]]) -> list[str]:
    more = f"The JSON has {len(lines) - _MOST_LINES:,} more." if lines[_MOST_LINES:] else ""
    return [_table(headers, lines[:_MOST_LINES]), more] if lines else []


def _warnings(row: Row) -> list[str]:
    title = "**Warnings**" if row.deployable else "**Do not deploy this**"
    lists = (title, row.warnings), ("**It breaks a limit**", row.broken_limits)
    return [block for heading, items in lists if items for block in (heading, _bullets(map(_text, items)))]


def _facts(facts: Iterable[tuple[str, str]]) -> str:
    return _bullets(f"{name}: {_text(value)}" for name, value in facts)


def _steps(recipe: repeat.Recipe) -> list[str]:
    files = (f"Save this as `{name}`:\n\n{_code('toml', text)}" for name, text in recipe.files.items())
    return [*files, _code("sh", recipe.command)]


def _text(text: str) -> str:
    """Nothing in it becomes markup, a link or a table's border."""
    marked = r"[\\`*_\[\]<>|#~&$@]|:(?=//)|(?<=www)\.|^[-+](?= )"
    return re.sub(marked, lambda found: "\\" + found[0], " ".join(text.split()))


def _code(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in items)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A header that starts with > marks a column of numbers."""
    return tabulate(
        [list(map(_text, row)) for row in rows],
        [_text(header.removeprefix(">")) for header in headers],
        tablefmt="pipe",
        colalign=["right" if header.startswith(">") else "left" for header in headers],
        disable_numparse=True,
    )


def _document(*blocks: str) -> bytes:
    return ("\n\n".join(block for block in blocks if block) + "\n").encode()
