"""Ten times the configurations, the data or the batch members.

Start-up, builds and calibration would flatter the ratios, so the first two count only the exploration itself.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, home_with_builds, seconds, timed
from cyclescout.explorer import Options, Workload, explore, load_workload

_TENTH_OF_THE_SPACE = {"exponentiation": ["window4"], "check": ["yes"]}


def measure() -> Iterator[Figure]:
    for name in ("configurations", "data"):
        # The first of each size calibrates, and links its winners.
        *_, small, large = (timed(sys.executable, "-m", __name__, name, size) for size in ("small", "large") * 2)
        growth = large.json["amount"] / small.json["amount"]
        what = f"{name}, {small.json['amount']:,} to {large.json['amount']:,}"
        yield Figure(f"{what}: time, per tenfold", 10 * large.json["s"] / small.json["s"] / growth, "×", at_most=12)
        yield Figure(f"{what}: peak memory", large.megabytes / small.megabytes, "×", at_most=12)
    with home_with_builds() as home:
        timed(COMMAND, "calibrate", "--target", "handset", home=home)
        small, large = _batch(range(100, 104), home), _batch(range(200, 240), home)
    yield Figure("batch members, 4 to 40: time", large.seconds / small.seconds, "×", at_most=12)
    yield Figure("batch members, 4 to 40: peak memory", large.megabytes / small.megabytes, "×", at_most=12)


def _batch(seeds: range, home: Path):
    file = home / "batch.json"
    file.write_text(json.dumps({"workloads": ["ssl-handset"], "targets": ["handset"], "seeds": list(seeds)}))
    return timed(COMMAND, "batch", file, "--json", home=home)


def _explored(name: str, is_large: bool, seed: int) -> int:
    """Returns how many configurations, or bytes of data, there were."""
    if name == "configurations":
        options = Options(seed=seed, verify=0, include_unsafe=True, axes={} if is_large else _TENTH_OF_THE_SPACE)
        return sum(stage.configuration_count for stage in explore("rsa", "cortex-m4", options).stages)
    stated = load_workload("ssl-handset").model_dump(exclude_none=True)
    for stage in stated["stages"]:
        stage["data_bits"] *= 20 if is_large else 2
    result = explore(Workload.model_validate(stated), "handset", Options(seed=seed, verify=0))
    return sum(stage.data_bytes for stage in result.stages)


if __name__ == "__main__":
    from random import randrange

    from cyclescout.explorer.platforms.kinds import platform_of
    from cyclescout.explorer.spaces import SPACES

    kind, size = sys.argv[1:]
    space, target = ("modern", "cortex-m4") if kind == "configurations" else ("rsa-blocks", "handset")
    platform_of(target).compile([SPACES[space].build])
    amounts = []
    # A seed that no cache has seen.
    taken = seconds(lambda: amounts.append(_explored(kind, size == "large", randrange(10**9))))
    print(json.dumps({"amount": amounts[0], "s": taken}))
