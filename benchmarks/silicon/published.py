"""Reads published.toml."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.peers.debian import SourcePackage
from cyclescout.native.targets import load_target

FOLDER = Path(__file__).parent
BLOCK_BYTES = 1024
"""Of the operations that are published as a rate."""


@dataclass(frozen=True)
class Row:
    title: str
    board: str
    """A file in boards/, or a built-in target."""
    driver: str
    package: SourcePackage
    sources: list[str]
    includes: list[str]
    flags: list[str]
    times_ms: dict[str, float]
    checks: list[str] = field(default_factory=list)
    """The built-in targets whose timing it tests."""
    unscored: str = ""
    """Why it is only reported."""
    board_fields: dict[str, int] = field(default_factory=dict)
    """Changes to the board, in a row that tests an explanation."""


def published_rows():
    tables = tomllib.loads((FOLDER / "published.toml").read_text())
    rows = {row["title"]: _row(row, tables["libraries"][row["library"]]) for row in tables["rows"]}
    return [*rows.values(), *(_trial(trial, rows[trial["row"]]) for trial in tables["trials"])]


def board_target(name):
    path = FOLDER / "boards" / f"{name}.toml"
    return load_target(path if path.exists() else name)


def _trial(trial, row):
    return replace(
        row,
        title=f"{row.title}, {trial['title']}",
        times_ms={name: row.times_ms[name] for name in trial["operations"]},
        board_fields=trial["fields"],
        unscored="It was chosen after the row's error was known.",
    )


def _row(row, library):
    by_rate = {name: 1000 * BLOCK_BYTES / rate for name, rate in row.get("bytes_per_second", {}).items()}
    return Row(
        title=row["title"],
        board=row["board"],
        driver=row["library"],
        package=SourcePackage(row["suite"], library["package"]),
        sources=library["sources"] + row.get("sources", []),
        includes=library["includes"],
        flags=f"{library['flags']} {row['flags']}".split(),
        times_ms=row["ms"] | by_rate,
        checks=row.get("checks", []),
        unscored=row.get("unscored", ""),
    )
