"""The paper's choices, and the program that each combination selects."""

from functools import cache

from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters
from cyclescout.families.bignum.tables.numbers import LIMB_BITS
from cyclescout.families.paper_rsa.tables.multipliers import ALGORITHMS, RADICES, multiplier
from cyclescout.families.paper_rsa.tables.rsa_programs import RsaProgram

AXES = (
    Axis(
        "algorithm",
        "Multiplication",
        "How two residues are multiplied and reduced. The numbers are those of the paper's Algos 1 to 5.",
        tuple(Choice(number, algorithm.title) for number, algorithm in ALGORITHMS.items()),
    ),
    Axis(
        "block_bits",
        "Block size",
        "The data is cut into blocks of this many bits, and each is one exponentiation.",
        tuple(Choice(bits, f"{bits}-bit blocks") for bits in (32, 64, 128, 256, 512)),
    ),
    Axis(
        "crt",
        "Chinese remainders",
        "Two half-size exponentiations in place of one, and how their results are joined.",
        (
            Choice("none", "No CRT"),
            Choice("src", "CRT, joined by Gauss's sum (SRC)"),
            Choice("mrc", "CRT, joined in Garner's form (MRC)"),
        ),
    ),
    Axis(
        "radix",
        "Radix",
        "The width in bits of a digit of Montgomery's reduction. Only algorithms 2 and 3 have digits to choose.",
        tuple(Choice(bits, f"{bits}-bit digits", by_default=bits in (32, 256)) for bits in RADICES),
    ),
    Axis(
        "cache",
        "Software cache",
        "A table of 32 earlier results, looked up before the work is done.",
        (
            Choice("none", "No cache"),
            Choice("pre-me", "Cache of whole blocks (pre-ME)"),
            Choice("intra-mm", "Cache inside the multiplication (intra-MM)"),
        ),
    ),
    Axis(
        "scan",
        "Exponent scan",
        "The order in which the exponent's bits are read.",
        (Choice("left-to-right", "Left to right"), Choice("right-to-left", "Right to left", by_default=False)),
    ),
)

CONVENTIONAL: Parameters = {
    "algorithm": 1,
    "block_bits": 128,
    "crt": "none",
    "radix": 32,
    "cache": "none",
    "scan": "left-to-right",
}


def configuration_of(parameters: Parameters) -> Configuration:
    algorithm, block_bits, crt, radix, cached, scan = (parameters[axis.name] for axis in AXES)
    head = f"algo{algorithm}-b{block_bits}-{'nocrt' if crt == 'none' else crt}"
    tail = "nocache" if cached == "none" else str(cached).replace("-", "")
    if scan == "right-to-left":
        tail += "-rl"
    config = f"{head}-r{radix}-{tail}"
    program = config if ALGORITHMS[int(algorithm)].uses_radix else f"{head}-{tail}"
    return Configuration(config, {axis.name: parameters[axis.name] for axis in AXES}, program)


def program_of(configuration: Configuration) -> RsaProgram:
    return _program(**configuration.parameters)


@cache
def _program(algorithm: int, block_bits: int, crt: str, radix: int, cache: str, scan: str) -> RsaProgram:
    chosen = multiplier(algorithm, radix, cached=cache == "intra-mm")
    return RsaProgram(chosen, scan, crt, block_bits // LIMB_BITS, remembers_blocks=cache == "pre-me")
