"""The simulated cycles of one call of Keccak's forms, and of the assembly of ML-KEM and ML-DSA."""

from benchmarks.figures import Figure
from cyclescout.families.lattices.dsa.tables import DSA_BUILD
from cyclescout.families.lattices.keccak import FORMS, KECCAK
from cyclescout.families.lattices.kem.tables import KEM_BUILD
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.library import build_of
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import library_image

PQM4_PERMUTATION_CYCLES = 9780
BLOCK_LANES = 21


def figure(target, build, routine, *arguments, at_most=None):
    found = Simulator(target, library_image(target, build)).simulate(Run(Call(routine, arguments)))
    return Figure(f"{routine} on {target.name}", found.cycles, "cycles", at_most=at_most)


def measure():
    for target in map(load_target, ("cortex-m4", "cortex-m0plus", "ibex")):
        for form in FORMS.values():
            if form.needs <= target.capabilities:
                goal = PQM4_PERMUTATION_CYCLES if form.name == "thumb2" else None
                yield figure(target, build_of(KECCAK), form.routines["permute"], Buffer(200), at_most=goal)
                yield figure(target, build_of(KECCAK), form.routines["read"], Buffer(200), 0, Buffer(200), BLOCK_LANES)
    target, p, row = load_target("cortex-m4"), Buffer(1024), Buffer(4096)
    for prefix, build, dot, extent in (("cs_kem", KEM_BUILD, "dot3", (0, 256)), ("cs_dsa", DSA_BUILD, "dot4", (256,))):
        yield figure(target, build, f"{prefix}_forward_dsp", p)
        yield figure(target, build, f"{prefix}_inverse_dsp", p)
        yield figure(target, build, f"{prefix}_{dot}_dsp", p, row, row, *extent)
