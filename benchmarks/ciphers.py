"""Ciphers, hashes and TLS records: the estimates against simulation, and the speed of AES and SHA-256."""

from collections.abc import Iterator

from benchmarks.figures import Figure
from cyclescout.explorer import Options, explore
from cyclescout.explorer.results import Accuracy, Exploration

TARGETS = ("cortex-m4", "handset")
# Calibration times no message longer than 2 KB, and no record longer than 32 bytes.
RUNS = (
    ("bulk", {"message_bytes": 4112}),
    ("bulk", {"message_bytes": 3000, "mode": "ctr", "direction": "decrypt"}),
    ("bulk", {"message_bytes": 2064, "direction": "decrypt", "streams": 4}),
    ("session", {"session_bytes": 5001, "record_bytes": 1400, "resumed": True}),
)


def _errors_percent(result: Exploration) -> Iterator[float]:
    return (row.error_percent for stage in result.stages for row in stage.ranking if row.error_percent is not None)


def _simulated_cycles(primitive: str, message_bytes: int) -> int:
    settings = {"primitive": primitive, "mode": "ecb", "message_bytes": message_bytes}
    return explore("bulk", "cortex-m4", Options(settings=settings)).stages[0].winner.simulated_cycles


def _cycles_per_byte(primitive: str) -> float:
    """The difference between two lengths leaves out the key set-up and the padding."""
    return (_simulated_cycles(primitive, 8192) - _simulated_cycles(primitive, 4096)) / 4096


def measure() -> Iterator[Figure]:
    yield Figure("AES-128 on cortex-m4, the best variant", 16 * _cycles_per_byte("aes"), "cycles a block", at_most=750)
    yield Figure("SHA-256 on cortex-m4, the best variant", _cycles_per_byte("sha256"), "cycles a byte", at_most=50)
    for target in TARGETS:
        results = (explore(workload, target, Options(settings=settings, verify="all")) for workload, settings in RUNS)
        accuracy = Accuracy.of(error for result in results for error in _errors_percent(result))
        what = f"estimates against {accuracy.program_count:,} simulated programs on {target}"
        yield Figure(f"{what}, mean", accuracy.mean_error_percent, "%", at_most=1)
        yield Figure(f"{what}, worst", accuracy.worst_error_percent, "%", at_most=3)
