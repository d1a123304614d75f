"""Debian's copies of the libraries, tuned by the product."""

import os
from dataclasses import replace
from pathlib import Path

from benchmarks.peers.debian import BEARSSL, MBEDTLS_2, MBEDTLS_3, WOLFSSL
from cyclescout.explorer import Exploration, Options, Workload, explore
from cyclescout.explorer.results import Alternative, AlternativeRow
from cyclescout.families.libraries.finding import Library, using_libraries

_P256_M = Path(__file__).parents[2] / "examples" / "libraries" / "p256-m.toml"
PEERS = {
    "wolfssl": ("wolfssl", WOLFSSL),
    "mbedtls-3.6": ("mbedtls", MBEDTLS_3),
    "mbedtls-2.28": ("mbedtls", MBEDTLS_2),
    "bearssl": ("bearssl", BEARSSL),
    "p256-m": (_P256_M, MBEDTLS_3),
}
"""By name, the descriptor and the source."""


def _library(name: str) -> Library:
    """A list in LIBRARY_AXES of axes and levels, such as `assembly O3`, leaves all others as they come."""
    described, package = PEERS[name]
    library = replace(Library.given(f"{described}={package.unpacked()}"), name=name)
    if not (varied := os.environ.get("LIBRARY_AXES", "").split()):
        return library
    narrowed = {
        "axes": [axis for axis in library.descriptor.axes if axis.name in varied],
        "optimisation": [level for level in library.descriptor.optimisation if level in varied],
        "exhaustive_up_to": 1,
    }
    return replace(library, descriptors=[library.descriptor.model_copy(update=narrowed)])


def beside_peers(workload: Workload | str, target: str, options: Options, names: list[str]) -> Exploration:
    libraries = map(_library, names)
    with using_libraries(libraries):
        return explore(workload, target, options.model_copy(update={"libraries": names}))


def fastest_in(stage: str, peer: Alternative) -> AlternativeRow | None:
    """Of all the settings that were tried, the one that is fastest in this stage alone."""
    rows = (row for row in peer.ranking if stage in row.cycles_by_stage)
    return min(rows, key=lambda row: row.cycles_by_stage[stage], default=None)
