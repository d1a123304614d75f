"""`study`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag, SeedOption


def study(
    kernel: Annotated[
        list[str] | None,
        typer.Option(
            metavar="K1,K2",
            help="Ciphers, hashes or modexp. By default modexp and `ciphers`, the paper's eight. May be repeated.",
        ),
    ] = None,
    target: Annotated[
        list[str] | None,
        typer.Option(
            metavar="T",
            help="A built-in name, or a TOML file. By default 4w, 4w-plus, 8w-plus and dataflow. May be repeated.",
        ),
    ] = None,
    baseline: Annotated[
        str, typer.Option(metavar="T", help="The target that speed-ups are counted against.")
    ] = "4w-base",
    message_bytes: Annotated[
        int, typer.Option(metavar="N", help="How much each cipher encrypts, and each hash takes.")
    ] = 4096,
    bits: Annotated[int, typer.Option(metavar="N", help="The modulus of modexp.")] = 2048,
    seed: SeedOption = 1,
    json: JsonFlag = False,
) -> None:
    """Find what limits kernels on a core, and what new instructions would buy."""
    from datetime import UTC, datetime

    from cyclescout.app.cli.terminal import print_json, progress_bars
    from cyclescout.app.cli.views.study import print_study
    from cyclescout.app.service.checks import simulated_target
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.specs import StudySpec
    from cyclescout.app.storage.studies import save_study
    from cyclescout.common.documents import validate
    from cyclescout.explorer.study import StudyOptions, run_study
    from cyclescout.explorer.study.options import PAPER_TARGETS, compared_targets

    kernels = {"kernels": " ".join(kernel).replace(",", " ").split()} if kernel else {}
    options = validate(StudyOptions, kernels | {"message_bytes": message_bytes, "bits": bits, "seed": seed}, "Options")
    database, started_at = Database(), datetime.now(UTC)
    with database.transaction() as session:
        named = (baseline, *(target or PAPER_TARGETS))
        first, *others = (simulated_target(command_line_target(session, given=each)) for each in named)
    spec = StudySpec(baseline=first, targets=compared_targets(first, others), options=options)
    with progress_bars() as progress:
        result = run_study(spec.targets, spec.baseline, options, progress=progress)
    with database.transaction(writing=True) as session:
        stored = save_study(session, spec=spec, result=result, started_at=started_at)
    if json:
        print_json(stored.as_json())
    else:
        print_study(stored)
