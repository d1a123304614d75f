"""The exported bench on Ibex's RTL, read back, against whole operations on that RTL."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer import BoardFacts, Options, explore, import_logs, load_target, load_workload, plan_bench
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.native.toolchain.firmware import library_image
from tests.support.boards import log_from_rtl
from tests.support.rtl import run_on_rtl

WORKLOADS = {"rsa-blocks": "ssl-handset", "modern": "rsa"}
KEY_BITS = 1024
AFFORDABLE_CYCLES = 60_000_000


def measure() -> Iterator[Figure]:
    for space, workload in WORKLOADS.items():
        bench = plan_bench(space, KEY_BITS)
        log = log_from_rtl(bench)
        board = import_logs({"Ibex": log}, BoardFacts(name="ibex-rtl", clock_hz=100_000_000)).board
        errors = _errors_percent(workload, board)
        yield Figure(f"`{space}`: mean error, {len(errors)} whole operations", sum(errors) / len(errors), "%")
        yield Figure(f"`{space}`: worst error", max(errors), "%", at_most=2)
        script = bench.script
        yield Figure(f"`{space}`: the bench's calls", len(bench.routines) - 1)
        yield Figure(f"`{space}`: their flash", sum(len(group.content) for group in script.groups), "bytes")
        yield Figure(f"`{space}`: their RAM", script.ram_bytes, "bytes")


def _errors_percent(workload, board) -> list[float]:
    """In each stage, of the best row with each value of its space's first axis."""
    target, options, work = load_target("ibex"), Options(bits=KEY_BITS), []
    listed = list_candidates(load_workload(workload), options, board.capabilities)
    for stage, candidates in zip(explore(workload, board, options).stages, listed, strict=True):
        best = {row.parameters[stage.axes[0].name]: row for row in reversed(stage.ranking)}
        rows = (row for row in best.values() if row is stage.winner or row.cycles < AFFORDABLE_CYCLES)
        work += [(row.estimated_cycles, candidates.runs[row.program]) for row in rows]
    return parallel_map(
        lambda each: 100 * abs(each[0] / run_on_rtl("ibex", library_image(target, each[1].build), each[1]).cycles - 1),
        work,
    )
