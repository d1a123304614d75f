"""`study`."""

from typing import Annotated

import typer

from cyclescout.app.cli.arguments import JsonFlag, NameOption, SeedOption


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
    about: Annotated[
        str | None, typer.Option(metavar="NAME", help="The machine that the answer in words is about.")
    ] = None,
    message_bytes: Annotated[
        str, typer.Option(metavar="BYTES", help="How much each cipher encrypts, and each hash takes.")
    ] = "4096",
    bits: Annotated[str, typer.Option(metavar="N", help="The modulus of modexp.")] = "2048",
    seed: SeedOption = 1,
    name: NameOption = None,
    json: JsonFlag = False,
) -> None:
    """Find what limits kernels on a core, and what new instructions would buy."""
    from cyclescout.app.cli.storing import computed
    from cyclescout.app.cli.terminal import print_json
    from cyclescout.app.cli.views.study import print_study
    from cyclescout.app.service.checks import simulated_target
    from cyclescout.app.service.references import command_line_target
    from cyclescout.app.storage.database import Database
    from cyclescout.app.storage.specs import StudySpec
    from cyclescout.app.storage.studies import StoredStudy
    from cyclescout.common.documents import validate
    from cyclescout.common.quantities import BITS, BYTES
    from cyclescout.explorer.study.options import PAPER_TARGETS, StudyOptions, compared_targets

    kernels = {"kernels": " ".join(kernel).replace(",", " ").split()} if kernel else {}
    sizes = {"message_bytes": BYTES.read("--message-bytes", message_bytes), "bits": BITS.read("--bits", bits)}
    options = validate(StudyOptions, {**kernels, **sizes, "seed": seed, "about": about}, "Options")
    database = Database()
    with database.transaction() as session:
        named = (baseline, *(target or PAPER_TARGETS))
        first, *others = (simulated_target(command_line_target(session, given=given)) for given in named)
    spec = StudySpec(baseline=first, targets=compared_targets(first, others), options=options)
    with computed(database, StoredStudy, spec, name) as stored:
        if json:
            print_json(stored.as_json())
        else:
            print_study(stored)
