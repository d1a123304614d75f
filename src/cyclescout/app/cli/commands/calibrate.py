"""`calibrate`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import BitsOption, JsonFlag, TargetOption


def calibrate(
    target: TargetOption,
    space: Annotated[str, typer.Option(metavar="NAME", help="The space whose routines to fit.")] = "rsa-blocks",
    bits: BitsOption = None,
    formulas: Annotated[bool, typer.Option("--formulas", help="Print each region's formula too.")] = False,
    json: JsonFlag = False,
) -> None:
    """Fit a target's macromodels; show their held-out error."""
    from time import perf_counter

    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.calibration import print_calibration
    from cyclescout.app.storage.calibrations import save_calibration
    from cyclescout.app.storage.database import Database
    from cyclescout.explorer.calibration import calibrate_space
    from cyclescout.explorer.exploration import build
    from cyclescout.explorer.spaces import space_named
    from cyclescout.native.targets import load_target

    loaded, chosen = load_target(target), space_named(space)
    database = Database()
    with progress_bars() as progress:
        simulator = build(loaded, progress)
        start = perf_counter()
        calibration = calibrate_space(chosen, simulator, bits, progress=progress)
        seconds = perf_counter() - start
    with database.transaction(writing=True) as session:
        save_calibration(session, calibration=calibration, target=loaded.name)
    if json:
        head = {"id": calibration.id, "target": loaded.name, "space": chosen.name, "basis": calibration.basis}
        print_json({**head, "calibrate_s": seconds, "models": list(calibration.models.values())})
    else:
        print_calibration(calibration, loaded.name, formulas=formulas)
