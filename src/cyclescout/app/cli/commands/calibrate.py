"""`calibrate`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import BitsOption, GccOption, JsonFlag, TargetOption


def calibrate(
    target: TargetOption,
    space: Annotated[str, typer.Option(metavar="NAME", help="The space whose routines to fit.")] = "rsa-blocks",
    bits: BitsOption = None,
    formulas: Annotated[bool, typer.Option("--formulas", help="Print each region's formula too.")] = False,
    gcc: GccOption = None,
    json: JsonFlag = False,
) -> None:
    """Fit a target's macromodels; show their held-out error."""
    from time import perf_counter

    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.calibration import print_calibration
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.specs import CalibrationSpec
    from cyclescout.app.workers.work import run_calibration
    from cyclescout.explorer.exploration import build
    from cyclescout.explorer.spaces import space_named
    from cyclescout.native.targets import Target

    database, chosen = Database(), space_named(space)
    with database.transaction() as session:
        loaded = command_line_target(session, given=target)
    with progress_bars() as progress:
        if isinstance(loaded, Target):
            build(loaded, progress, [chosen.part])
        start = perf_counter()
        calibration = run_calibration(CalibrationSpec(target=loaded, space=chosen.name, bits=bits), database, progress)
        seconds = perf_counter() - start
    if json:
        head = {"id": calibration.id, "target": loaded.name, "space": chosen.name, "basis": calibration.basis}
        print_json({**head, "calibrate_s": seconds, "models": list(calibration.models.values())})
    else:
        print_calibration(calibration, loaded.name, formulas=formulas)
