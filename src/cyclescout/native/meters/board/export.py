"""The files of a bench."""

from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from string import Template
from textwrap import fill

from cyclescout.native.library import LIBRARY_FOLDER, Part
from cyclescout.native.meters.board.log import BenchId
from cyclescout.native.meters.board.script import Script

_FOLDER = Path(__file__).parent / "c"
_SHARES = 64
"""As in `GROUP`."""


def bench_files(bench: BenchId, script: Script, part: Part) -> dict[str, bytes]:
    """By relative path."""
    files = {name: (_FOLDER / name).read_bytes() for name in ("cs_bench.c", "cs_bench.h")}
    files["cs_bench_plan.h"] = _plan_header(bench, script).encode()
    readme = Template((_FOLDER / "README.md").read_text()).substitute(
        space=bench.space,
        bits=bench.key_bits,
        calls=f"{sum(group.run_count for group in script.groups):,}",
        script_bytes=f"{sum(len(group.content) for group in script.groups):,}",
        ram_bytes=f"{script.ram_bytes:,}",
    )
    files["README.md"] = readme.encode()
    for path in part.files:
        files[f"library/{path.relative_to(LIBRARY_FOLDER).as_posix()}"] = path.read_bytes()
    return files


def _plan_header(bench: BenchId, script: Script) -> str:
    lines = [
        "/* Written by `cyclescout bench export`, for cs_bench.c alone. */",
        f'#define BENCH_ID "{bench}"',
        f"#define ARENA_BYTES {script.arena_bytes}",
        f"#define ARENA_FIELDS {script.arena_fields}",
        f"#define SLOT_COUNT {script.slot_count}",
        _listed("symbol ", sorted({name for group in script.groups for name in group.symbols}), ";"),
    ]
    for number, group in enumerate(script.groups):
        lines.append(_listed(f"static symbol *const symbols_{number}[] = {{", group.symbols, "};"))
        lines.append(_listed(f"static const uint8_t script_{number}[] = {{", list(map(str, group.content)), "};"))
    *starts, total = accumulate((len(group.content) for group in script.groups), initial=0)
    lines.append("static const group groups[] = {")
    for number, (start, group) in enumerate(zip(starts, script.groups, strict=True)):
        lines.append(f'    GROUP("{group.name}", {number}, {group.run_count}, {_SHARES * start // total}),')
    return "\n".join([*lines, "};", ""])


def _listed(opening: str, items: Sequence[str], closing: str) -> str:
    return fill(opening + ", ".join(items) + closing, 120, subsequent_indent="    ", break_long_words=False)
