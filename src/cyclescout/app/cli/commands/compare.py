"""`compare`."""

import sys
from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag
from cyclescout.app.errors import CheckFailedError


def compare(
    base: Annotated[str, typer.Argument(metavar="BASE", help="An id, its start, latest, or a JSON file.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="Another exploration, or another measurement.")],
    max_slowdown: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Exit with 3 if the time rises by more.")
    ] = None,
    max_growth: Annotated[
        str | None, typer.Option(metavar="PERCENT", help="Exit with 3 if RAM or code grows by more.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Say what changed between two results, as Markdown for a pull request."""
    from cyclescout.app.cli.finding import blaming_file, find_job, is_file_name
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.reports import comparison, markdown
    from cyclescout.app.reports.comparison.changes import Allowances

    allowed = Allowances.read(max_slowdown, max_growth)
    with blaming_file(" or ".join(filter(is_file_name, (base, new)))):
        found = comparison.compare(find_job(base), find_job(new), allowed)
        if json:
            print_json(found)
        else:
            sys.stdout.buffer.write(markdown.of_comparison(found))
            sys.stdout.flush()
    if found.broken_limits:
        raise CheckFailedError(" ".join((*found.broken_limits, found.growth_words)).strip())
