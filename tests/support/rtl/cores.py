"""The cores' configurations, each with the target that claims to describe it."""

import re
import subprocess
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import pythondata_cpu_ibex
import pythondata_cpu_picorv32

from cyclescout.common.cache import FileCache, digest, folder_digest
from tests.support.caching import cached_path
from tests.support.packages import require

_HERE = Path(__file__).parent
_EXAMPLES = _HERE.parents[2] / "examples" / "targets"
_OPTIMISATION = ("OPT_FAST=-O1", "OPT_GLOBAL=-O0")


@dataclass(frozen=True)
class Core:
    design: str
    is_fast: bool
    target: str | Path


CORES = {
    "picorv32": Core("picorv32", True, "picorv32"),
    "picorv32-serial": Core("picorv32", False, _EXAMPLES / "picorv32-serial.toml"),
    "ibex": Core("ibex", False, "ibex"),
    "ibex-fast": Core("ibex", True, _EXAMPLES / "ibex-fast.toml"),
}


def _sources(design):
    if design == "picorv32":
        return [Path(pythondata_cpu_picorv32.data_location) / "picorv32.v"]
    root = Path(pythondata_cpu_ibex.data_location)
    vendored = root / "vendor" / "lowrisc_ip"
    primitives, chosen = vendored / "ip/prim/rtl", root / "dv/uvm/core_ibex/common/prim"
    folders = (root / "rtl", chosen, primitives, vendored / "ip/prim_generic/rtl", vendored / "dv/sv/dv_utils")
    packages = [primitives / f"prim_{name}_pkg.sv" for name in ("ram_1p", "secded", "util", "cipher", "count", "mubi")]
    searched = [part for folder in folders for part in ("-y", folder)]
    return ["-DSYNTHESIS", *searched, chosen / "prim_pkg.sv", *packages, root / "rtl" / "ibex_pkg.sv"]


def _run(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-4000:]
    return result.stdout


def _compile(folder, verilator_version):
    """Verilator's own runtime is the same for every core, and compiled once."""
    make = ("make", "-j2", "-C", folder, "-f", "Vbench.mk", *_OPTIMISATION)

    def compiled(name):
        _run(*make, name)
        return (folder / name).read_bytes()

    for name in re.findall(r"\tverilated\w*", (folder / "Vbench_classes.mk").read_text()):
        name = f"{name.strip()}.o"
        key = digest(name, verilator_version, *_OPTIMISATION)
        (folder / name).write_bytes(FileCache().fetch("rtl", key, partial(compiled, name)))
    return compiled("Vbench")


@cache
def bench_program(name):
    core = CORES[name]
    verilator = require("verilator")
    options = ["--cc", "--exe", "-O3", "--x-assign", "fast", "--x-initial", "fast"]
    options += ["--no-timing", "-Wno-fatal", "-Wno-lint", "--top-module", "bench", f"-GFAST={int(core.is_fast)}"]

    def build():
        with TemporaryDirectory() as scratch:
            sources = [*_sources(core.design), _HERE / f"{core.design}.sv", _HERE / "bench.cpp"]
            _run(verilator, *options, "--Mdir", scratch, *sources)
            return _compile(Path(scratch), _run(verilator, "--version"))

    sources = version(f"pythondata-cpu-{core.design}"), folder_digest(_HERE, ".sv", ".cpp")
    program = cached_path("rtl", digest(name, *sources, *options, *_OPTIMISATION), build)
    program.chmod(0o755)
    return program
