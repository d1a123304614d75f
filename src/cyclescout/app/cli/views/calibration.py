"""A calibration: each routine's held-out error, and its formulas."""

from rich.padding import Padding

from cyclescout.app.cli.terminal import console, table
from cyclescout.macromodels.model import Calibration


def print_calibration(calibration: Calibration, target: str, *, formulas: bool) -> None:
    out = console()
    calls = sum(map(len, calibration.samples.values()))
    out.print(f"{len(calibration.models)} routines on {target}, from {calls:,} {calibration.basis} calls", style="bold")
    rows = table("Routine", ">Regions", ">Held-out\ncalls", ">Unseen\nsizes", ">Mean\nerror", ">Worst\nerror")
    for model in calibration.models.values():
        cells = [model.routine, str(len(model.regions))]
        if error := model.held_out:
            cells += [str(error.sample_count), str(error.unseen_shape_count) if model.sizes else ""]
            cells += [f"{error.mean_percent:.2f} %", f"{error.worst_percent:.2f} %"]
        rows.add_row(*cells)
    out.print(rows, "", "Errors are those of whole calls, callees included, that the fit never saw.", sep="\n")
    for model in calibration.models.values() if formulas else ():
        out.print(f"\n{model.routine}({', '.join(model.sizes)}), own cycles", style="bold")
        for region in model.regions:
            out.print(Padding(f"{region.condition}: {region.formula}", (0, 0, 0, 2), expand=False))
