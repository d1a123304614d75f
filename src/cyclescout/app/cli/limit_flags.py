"""The limits and the objective, as every command that explores takes them."""

from typing import Annotated

import typer

MaxRamOption = Annotated[str | None, typer.Option(metavar="BYTES", help="The most RAM in use at once: 6144, or 6K.")]
MaxCodeOption = Annotated[str | None, typer.Option(metavar="BYTES", help="The most code for all stages together.")]
DeadlineOption = Annotated[str | None, typer.Option(metavar="MS", help="The longest that one operation may take.")]
MaxTotalOption = Annotated[
    str | None, typer.Option(metavar="MS", help="The longest that all stages together may take.")
]
ObjectiveOption = Annotated[str, typer.Option(metavar="cycles|ram|code|energy", help="What is to be least.")]


def limits_from(
    max_ram: str | None, max_code: str | None, deadline_ms: str | None, max_total_ms: str | None, objective: str
) -> dict[str, object]:
    """By the names of the options."""
    from cyclescout.common.quantities import BYTES, MILLISECONDS

    return {
        "max_ram_bytes": max_ram and BYTES.read("--max-ram", max_ram),
        "max_code_bytes": max_code and BYTES.read("--max-code", max_code),
        "deadline_ms": deadline_ms and MILLISECONDS.read("--deadline-ms", deadline_ms),
        "max_total_ms": max_total_ms and MILLISECONDS.read("--max-total-ms", max_total_ms),
        "objective": objective.lower(),
    }
