"""`swipe`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag, TargetOption, target_from


def swipe(
    target: TargetOption,
    cipher: Annotated[str, typer.Option(metavar="NAME", help="des or 3des.")] = "des",
    json: JsonFlag = False,
) -> None:
    """Find how many blocks bitsliced DES needs in one pass to beat its tables."""
    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.swipe import print_swipe
    from cyclescout.families.ciphers.swipe import sweep_swipe

    with ProgressBars() as progress:
        sweep = sweep_swipe(target_from(target), cipher.strip().lower(), progress)
    (print_json if json else print_swipe)(sweep)
