"""Reports as Markdown, short enough for a pull request."""

import re
from collections.abc import Iterable, Sequence

from cyclescout.app.reports import repeat, study_tables, summary, units
from cyclescout.app.reports.columns import filled_columns
from cyclescout.app.reports.matrix import BatchResults, Matrix, coordinate_text
from cyclescout.app.reports.messages import Table, message_tables
from cyclescout.app.storage.batches import BatchMember
from cyclescout.app.storage.explorations import StoredExploration
from cyclescout.app.storage.studies import StoredStudy
from cyclescout.explorer import Exploration, Row, StageResult


def of_exploration(stored: StoredExploration) -> bytes:
    result = stored.result
    totals = summary.totals(result)
    lines = [
        (
            f"{total.name}: {total.meaning}",
            units.decimal(total.cycles and result.milliseconds(total.cycles)),
            units.whole(total.cycles),
            units.percent(total.saving_percent),
        )
        for total in totals
    ]
    return _document(
        f"# Cyclescout: {_text(result.workload)} on {_text(result.target)} at {units.megahertz(result.clock_hz)}",
        f"With the winners it takes an estimated **{lines[-1][1]} ms** ({result.totals_basis} cycles): "
        f"{summary.saving_words(totals[-1].saving_percent or 0)}.",
        _table(["All stages", ">Time (ms)", f">Cycles ({result.totals_basis})", ">Saving"], lines),
        _text(" ".join(summary.conditions(result))),
        "" if result.footprint.fits else "**Nothing fits your limits. These winners come nearest.**",
        _bullets(map(_text, result.footprint.broken_limits)),
        *(
            block
            for each in message_tables(result, result.stages)
            for block in (f"## {each.title}", each.note, _table(each.headers, each.lines))
        ),
        *(block for stage in result.stages for block in _stage(result, stage)),
        "## How far to trust it",
        f"{summary.accuracy_words(result)} {summary.target_words(result)}".strip(),
        "## Repeat this run",
        *_recipes([result]),
        _bullets(f"{name}: {_text(value)}" for name, value in repeat.circumstances(result)),
        f"Exploration `{stored.id}`, {units.moment(stored.created_at)}.",
    )


def _stage(result: Exploration, stage: StageResult) -> list[str]:
    winner, rows = stage.winner, summary.leaders(stage)
    columns = filled_columns(rows)

    def line(row: Row) -> list[str]:
        name = row.config + " (conventional)" * (row.config == stage.conventional.config)
        return [str(row.rank or units.MISSING), name, *(column.text(row) for column in columns)]

    return [
        f"## Stage {_text(stage.name)}",
        f"_{_text(stage.description)}_" if stage.description else "",
        f"The best of {units.counted(stage.configuration_count, 'configuration')} is `{winner.config}`, at "
        f"**{units.decimal(result.milliseconds(winner.cycles))} ms** ({winner.basis}): "
        f"{summary.saving_words(stage.saving_percent)} ({stage.saving_basis}). {summary.today_words(stage)}".strip(),
        _bullets(
            _text(f"{pick.title}: {pick.label}" + f", an estimated {pick.gain}" * bool(pick.gain))
            for pick in summary.picks(stage, winner)
        ),
        *_warnings(winner),
        summary.deployable_words(stage),
        _table([">Rank", "Configuration", *(">" * each.is_number + each.heading for each in columns)], map(line, rows)),
    ]


def of_batch(found: BatchResults) -> bytes:
    batch, results, matrix = found.batch, found.results, Matrix(found.batch)

    def line(member: BatchMember) -> list[str]:
        return [
            *(coordinate_text(member.point[name]) for name in matrix.varying),
            *(units.decimal(member.adaptive_ms), units.whole(member.adaptive_cycles)),
            *(member.totals_basis or member.status, units.percent(member.saving_percent)),
            matrix.letters.get(member.id, units.MISSING) + ", which break a limit" * member.breaks_a_limit,
        ]

    blocks = [
        f"# Cyclescout: batch {_text(batch.name or batch.id)}",
        f"{batch.counts['succeeded']:,} of {units.counted(batch.member_count, 'member')} succeeded. "
        f"Each time is that of all stages, with their own winners. {_text(matrix.constants)}".strip(),
        _table([*matrix.varying, ">Time (ms)", ">Cycles", "Basis", ">Saving", "Winners"], map(line, batch.members)),
    ]
    if changes := matrix.changes:
        blocks += ["## Where a winner changes", _bullets(map(_text, changes))]
    for letter, members in matrix.groups.items():
        ids = [member.id for member in members]
        blocks += [f"## Winners {letter}"]
        for place, stage in enumerate(results[ids[0]].stages):
            blocks += [f"Stage {_text(stage.name)}: `{stage.winner.config}`"]
            blocks += _warnings(summary.winner_of_all(results, ids, place))
    if matrix.failures:
        failures = (f"At {units.some_of(matrix.places_of(each))}: {why}" for why, each in matrix.failures.items())
        blocks += ["## Failures", _bullets(map(_text, failures))]
    if results:
        remarks = summary.batch_remarks(list(results.values()))
        blocks += ["## How far to trust it", _bullets(map(_text, remarks))]
        blocks += ["## Repeat these runs", *_recipes(list(results.values()))]
    return _document(*blocks, f"Batch `{batch.id}`, {units.moment(batch.created_at)}.")


def of_study(stored: StoredStudy) -> bytes:
    study = stored.result

    def tables(shown: Iterable[Table]) -> list[str]:
        blocks = ((f"### {_text(each.title)}", _text(each.note), _table(each.headers, each.lines)) for each in shown)
        return [block for each in blocks for block in each]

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
        _bullets(f"{name}: {_text(value)}" for name, value in repeat.study_circumstances(study)),
        f"Study `{stored.id}`, {units.moment(stored.created_at)}.",
    )


def _warnings(row: Row) -> list[str]:
    title = "**Warnings**" if row.deployable else "**Do not deploy this**"
    lists = (title, row.warnings), ("**It breaks a limit**", row.broken_limits)
    return [block for heading, items in lists if items for block in (heading, _bullets(map(_text, items)))]


def _recipes(results: Sequence[Exploration]) -> list[str]:
    return _steps(repeat.recipe_of(*results))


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
    lines = [
        [_text(header.removeprefix(">")) for header in headers],
        ["--:" if header.startswith(">") else "---" for header in headers],
        *([_text(cell) for cell in row] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _document(*blocks: str) -> bytes:
    return ("\n\n".join(block for block in blocks if block) + "\n").encode()
