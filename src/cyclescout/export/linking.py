"""What rows take in a user's firmware: their export is linked, and run to find its stack and its misses."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import MismatchError
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.pipeline.selecting.shipping import Shipped
from cyclescout.explorer.registry import family_of
from cyclescout.explorer.results import Row
from cyclescout.explorer.spaces.fingerprint import space_fingerprint
from cyclescout.explorer.spaces.space import Stage
from cyclescout.export.c_files import c_files, case_sources, library_sources
from cyclescout.export.choice import chosen_rows
from cyclescout.export.figures import row_figures
from cyclescout.export.interfaces import interface_for
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.stack_use import simulate_at_worst
from cyclescout.export.wiping import EXPLORED_BUILD, wipe_files
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.firmware import build_fingerprint, link_files
from cyclescout.native.toolchain.image import Image

_SEED = 1
"""Sizes do not depend on a key's value, so all explorations share one link."""
_SHIPPED = TypeAdapter(Shipped)


def link_rows(target: Target, rows: Sequence[tuple[Stage, Row]]) -> Shipped:
    rows = [(stage.shortened(), row) for stage, row in rows]

    def compute() -> bytes:
        return _SHIPPED.dump_json(_linked([interface_for(row) for row in chosen_rows(rows, _SEED)], target))

    described = (
        part for stage, row in rows for part in (_export_fingerprint(stage.space), stage.model_dump_json(), row.program)
    )
    timing = Simulator(target).fingerprint if target.caches_its_code else ""
    key = digest(build_fingerprint(target), timing, *described)
    return _SHIPPED.validate_json(FileCache().fetch("builds", key, compute))


def timed_image(stages: Sequence[Interface], files: Mapping[str, str], target: Target) -> Image:
    """Without what the stages do not reach, as in firmware. That decides which functions meet in a cache."""
    roots = [name for stage in stages for name in (f"cyclescout_{stage.prefix}case", *stage.timed_calls.values())]
    return link_files(
        target, files, [*library_sources(files), *case_sources(files)], roots=roots, flags=[EXPLORED_BUILD]
    )


def _slowdowns(stages: Sequence[Interface], files: Mapping[str, str], target: Target) -> dict[str, float]:
    if not target.caches_its_code:
        return {}
    image = timed_image(stages, files, target)
    as_linked, as_ranked = Simulator(target, image), Simulator(target, image, packs_flash=True)

    def slowdown(stage: Interface) -> float:
        run = _case_run(stage, f"{stage.prefix}operate")
        return as_linked.simulate(run).cycles / as_ranked.simulate(run).cycles

    return dict(zip((stage.name for stage in stages), parallel_map(slowdown, stages), strict=True))


def _case_run(stage: Interface, function: str) -> Run:
    calls = Call(function, (Buffer(len(stage.answer)),)), (Call(f"{stage.prefix}prepare", ()),)
    return Run(*calls, label=f"The export of stage {stage.name}")


def _linked(stages: Sequence[Interface], target: Target) -> Shipped:
    files = c_files(stages, {stage.name: row_figures(stage) for stage in stages})
    files |= wipe_files(files, stages, target, is_shipped=False)
    sources, flags = library_sources(files), [EXPLORED_BUILD]
    simulator = Simulator(target, link_files(target, files, [*sources, *case_sources(files)], flags=flags))

    def ram_bytes(stage: Interface) -> int:
        stacks = []
        for function in stage.shipped_calls:
            found = simulate_at_worst(simulator, _case_run(stage, function))
            if not found.returned:
                raise MismatchError(f"The export of stage {stage.name} gave an error on the simulator.")
            stacks.append(found.stack_bytes)
        return max(stacks) + stage.held_ram_bytes(target.instruction_set.word_bytes)

    roots = sorted({symbol for stage in stages for symbol in stage.shipped_symbols})
    flash_bytes = link_files(target, files, sources, roots=roots, flags=flags).flash_bytes
    by_stage = dict(zip((stage.name for stage in stages), parallel_map(ram_bytes, stages), strict=True))
    flash_bytes += sum(stage.held_flash_bytes for stage in stages)
    return Shipped(flash_bytes, by_stage, _slowdowns(stages, files, target))


@cache
def _export_fingerprint(space_name: str) -> str:
    folders = (Path(__file__).parent, family_of(space_name).folder / "export")
    exporters = (folder_digest(folder, ".py", ".c", ".h", ".j2", ".part") for folder in folders)
    return digest(space_fingerprint(space_name), *exporters)
