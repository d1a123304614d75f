"""How much stack an export wipes: just enough in the build that was explored, and a bound in any other."""

import json
import re
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.common.parallel import parallel_map
from cyclescout.export.c_files import case_sources, library_sources
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.stack_bound import stack_bound_bytes
from cyclescout.export.stack_use import StackUse
from cyclescout.export.templating import template
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target
from cyclescout.native.toolchain.firmware import link_files
from cyclescout.native.toolchain.image import Image

EXPLORED_BUILD = "-DCYCLESCOUT_EXPLORED_BUILD"
"""Says that the compiler and the flags are those that the depths were found with."""

_HEADER, _SOURCE, _PROBE = "src/api/wipe.h", "src/api/wipe.c", "src/api/wipe_probe.c"
_WIPE = "cyclescout_wipe_frames"
_DEEPEST_FLAGS = ("-O0", "-fno-omit-frame-pointer", "-fstack-protector-all")
_STEP_BYTES = 16
_OTHER_BUILD_FACTOR, _OTHER_BUILD_BYTES = 3, 256
_WIDE_CODE_BYTES = 16 << 10
_OUTPUT_ROOM_BYTES = 1 << 16


def wipe_files(
    files: Mapping[str, str], stages: Sequence[Interface], target: Target | None, *, is_shipped: bool = True
) -> dict[str, str]:
    """The files of the wipe, for an export's other C files. The target is None if it is not simulated.

    Unless `is_shipped`, they serve only the explored build, which spares building at -O0.
    """
    names = list(dict.fromkeys(name for stage in stages for name in stage.stack_wipes))
    if not any("api/wipe.h" in text for text in files.values()):
        return {}
    wiping = [stage for stage in stages if stage.stack_wipes]
    numbered = {**files, **_files(wiping, {name: str(index) for index, name in enumerate(names)})}
    if not wiping:
        return _files(wiping, {})
    if target is None:
        bounds = _bounds_elsewhere(numbered, wiping)
        return _files(wiping, {name: _depth(bound, bound, bound) for name, bound in bounds.items()})
    used, signature = _used_bytes(numbered, wiping, names, target)
    bounds = _unoptimised_bounds(numbered, wiping, target) if is_shipped else used
    depths = {}
    for name in names:
        optimised = _OTHER_BUILD_FACTOR * used[name] + _OTHER_BUILD_BYTES
        depths[name] = _depth(used[name], optimised, max(optimised, bounds[name]))
    return _files(wiping, depths, signature)


def _depth(*figures: int) -> str:
    return f"CYCLESCOUT_DEPTH({', '.join(str(-(-figure // _STEP_BYTES) * _STEP_BYTES) for figure in figures)})"


def _files(stages: Sequence[Interface], depths: Mapping[str, str], signature: int | None = None) -> dict[str, str]:
    wipes_fpu = any(stage.uses_fpu for stage in stages)
    header = template(f"{_HEADER}.j2").render(depths=depths, signature=signature, wipes_fpu=wipes_fpu)
    return {_HEADER: header, _SOURCE: template(_SOURCE).render()}


def _sources(files: Mapping[str, str]) -> list[str]:
    return [*library_sources(files), *case_sources(files)]


def _used_bytes(
    files: Mapping[str, str], stages: Sequence[Interface], names: Sequence[str], target: Target
) -> tuple[dict[str, int], int]:
    """How far below each wipe any data can take the stack, and the signature of that build."""
    files = {**files, _PROBE: template(f"{_PROBE}.j2").render(depths=names)}
    image = link_files(target, files, [path for path in _sources(files) if path != _SOURCE])
    simulator = Simulator(target, image)

    def probe(stage: Interface) -> tuple[int, ...]:
        output, report = Buffer(len(stage.answer) + _OUTPUT_ROOM_BYTES), Buffer(4 * len(names))
        calls = [Call("probe_paint", ()), Call(f"{stage.prefix}prepare", ())]
        calls += [Call(name, (output,)) for name in stage.wiping_calls]
        run = Run(Call("probe_report", (report,)), tuple(calls), report)
        found, outermost = simulator.record_calls(run, keyed_function=_WIPE)
        depths = StackUse(image, outermost).below_calls_of(_WIPE)
        # What an earlier call left there, outside the function that wipes, must go too.
        for index, (written,) in enumerate(struct.iter_unpack("<I", found.output)):
            if written:
                depths[index] = max(depths.get(index, 0), written + image.compilation.frame_bytes[_WIPE])
        return found.returned, *(depths.get(index, 0) for index in range(len(names)))

    called = (name for stage in stages for name in (stage.prefix, *stage.wiping_calls))
    key = digest("wipes", folder_digest(Path(__file__).parent, ".py"), image.digest, *called)
    reports = json.loads(FileCache().fetch("builds", key, lambda: json.dumps(parallel_map(probe, stages)).encode()))
    signature, *deepest = map(max, zip(*reports, strict=True))
    if unreached := [name for name, depth in zip(names, deepest, strict=True) if not depth]:
        raise BuildError(f"No case reaches the wipe of {unreached[0]}, so its depth is unknown.")
    return dict(zip(names, deepest, strict=True)), signature


def _unoptimised_bounds(files: Mapping[str, str], stages: Sequence[Interface], target: Target) -> dict[str, int]:
    """With half as much again, for another compiler."""
    image = link_files(target, files, _sources(files), flags=_DEEPEST_FLAGS)
    bounds: dict[str, int] = {}
    for stage in stages:
        bound = _stage_bound(image, stage, target.instruction_set.family) * 3 // 2
        bounds |= {name: max(bound, bounds.get(name, 0)) for name in stage.stack_wipes}
    return bounds


def _stage_bound(image: Image, stage: Interface, family: str) -> int:
    """Below the functions that wipe. Only the stage's tables hold pointers to functions."""
    reached = [image.by_name[name] for name in image.reachable((f"{stage.prefix}prepare", *stage.wiping_calls))]
    entries = [definition.name for definition in reached if definition.is_function and _WIPE in definition.reaches]
    held = {name for definition in reached if not definition.is_function for name in definition.reaches}
    return stack_bound_bytes(image, family, entries, [name for name in held if image.by_name[name].is_function])


def _bounds_elsewhere(files: Mapping[str, str], stages: Sequence[Interface]) -> dict[str, int]:
    """The core with the fewest registers stands for an unknown one, unless a row is for a computer's wide registers."""
    if any(re.match("64-bit|vector", need) for stage in stages for need in stage.needs):
        return {name: _WIDE_CODE_BYTES for stage in stages for name in stage.stack_wipes}
    return _unoptimised_bounds(files, stages, load_target("cortex-m0plus"))
