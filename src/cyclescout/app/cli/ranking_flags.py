"""A result is printed as its verdict and winners. These ask for its rankings too."""

from typing import Annotated

import typer

RankingsFlag = Annotated[bool, typer.Option("--rankings", help="Also print each stage's ranking, as --top does.")]


def wants_rankings(context: typer.Context) -> bool:
    top_source = context.get_parameter_source("top")
    return bool(context.params["rankings"] or (top_source and top_source.name != "DEFAULT"))
