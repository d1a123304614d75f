"""`calibrate`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import BitsOption, GccOption, JsonFlag, ParameterSetOption, TargetOption
from cyclescout.app.cli.cflags import CflagsOption, check_cflags_apply


def calibrate(
    target: TargetOption,
    space: Annotated[str, typer.Option(metavar="NAME", help="The space whose routines to fit.")] = "rsa-blocks",
    bits: BitsOption = None,
    parameter_set: ParameterSetOption = None,
    formulas: Annotated[bool, typer.Option("--formulas", help="Print each region's formula too.")] = False,
    gcc: GccOption = None,
    cflags: CflagsOption = None,
    json: JsonFlag = False,
) -> None:
    """Fit a target's macromodels; show their held-out error."""
    from time import perf_counter

    from cyclescout.app.cli.progress import ProgressBars
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.calibration import print_calibration
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.calibrations import save_calibration
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.specs import CalibrationSpec
    from cyclescout.app.workers.work import compute_calibration
    from cyclescout.explorer.platforms.kinds import platform_of
    from cyclescout.explorer.spaces import space_named

    database, chosen = Database(), space_named(space)
    with database.transaction() as session:
        loaded = command_line_target(session, given=target)
    check_cflags_apply(cflags, loaded)
    with ProgressBars() as progress:
        platform_of(loaded).compile([chosen.build], progress)
        start = perf_counter()
        spec = CalibrationSpec(target=loaded, space=chosen.name, bits=bits, parameter_set=parameter_set)
        calibration = compute_calibration(spec, database, progress)
        seconds = perf_counter() - start
    if json:
        head = {"id": calibration.id, "target": loaded.name, "space": chosen.name, "basis": calibration.basis}
        print_json({**head, "calibrate_s": seconds, "models": list(calibration.models.values())})
    else:
        print_calibration(calibration, loaded.name, formulas=formulas)
    with database.transaction(writing=True) as session:
        save_calibration(session, calibration=calibration, target=loaded.name)
