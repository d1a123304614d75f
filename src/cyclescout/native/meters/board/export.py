"""The files of a bench."""

from collections.abc import Collection, Sequence
from pathlib import Path
from string import Template
from textwrap import fill

from cyclescout.native.library import Build
from cyclescout.native.meters.board.log import BenchId
from cyclescout.native.meters.board.script import Script

_FOLDER = Path(__file__).parent / "c"
_SHARES = 64
"""As in `GROUP`."""


def bench_files(bench: BenchId, script: Script, build: Build, left_out: Collection[str] = ()) -> dict[str, bytes]:
    """By relative path. The calls of the groups that are left out keep their numbers."""
    files = {name: (_FOLDER / name).read_bytes() for name in ("cs_bench.c", "cs_bench.h")}
    files["cs_bench_plan.h"] = _plan_header(bench, script, left_out).encode()
    timed = [group for group in script.groups if group.name not in left_out]
    readme = Template((_FOLDER / "README.md").read_text()).substitute(
        title=bench.title,
        calls=f"{sum(group.run_count for group in timed):,}",
        script_bytes=f"{sum(len(group.content) for group in timed):,}",
        ram_bytes=f"{script.ram_bytes:,}",
    )
    files["README.md"] = readme.encode()
    return files | {f"library/{name}": path.read_bytes() for name, path in build.files.items()}


def _plan_header(bench: BenchId, script: Script, left_out: Collection[str]) -> str:
    timed = [group for group in script.groups if group.name not in left_out]
    lines = [
        "/* Written by `cyclescout bench export`, for cs_bench.c alone. */",
        f'#define BENCH_ID "{bench}"',
        f"#define ARENA_BYTES {script.arena_bytes}",
        f"#define ARENA_FIELDS {script.arena_fields}",
        f"#define SLOT_COUNT {script.slot_count}",
        _listed("symbol ", sorted({name for group in timed for name in group.symbols}), ";"),
    ]
    rows, start, total = [], 0, sum(len(group.content) for group in timed)
    for number, group in enumerate(script.groups):
        if group.name in left_out:
            rows.append(f'    {{"{group.name}", NULL, NULL, {group.run_count}}},')
            continue
        lines.append(_listed(f"static symbol *const symbols_{number}[] = {{", group.symbols, "};"))
        lines.append(_listed(f"static const uint8_t script_{number}[] = {{", list(map(str, group.content)), "};"))
        rows.append(f'    GROUP("{group.name}", {number}, {group.run_count}, {_SHARES * start // total}),')
        start += len(group.content)
    return "\n".join([*lines, "static const group groups[] = {", *rows, "};", ""])


def _listed(opening: str, items: Sequence[str], closing: str) -> str:
    return fill(opening + ", ".join(items) + closing, 120, subsequent_indent="    ", break_long_words=False)
