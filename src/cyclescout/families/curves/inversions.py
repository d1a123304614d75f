"""The plans that the two ways of inverting follow. `c/curve/curve.h` describes them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from math import ceil
from struct import pack

from cyclescout.families.curves.fields import Modulus, Variant
from cyclescout.native.calls import Constant

POWER_SLOTS = 4
_RUNNING_SLOT = POWER_SLOTS - 1
_STEPS_PER_BIT = 2.305
"""Wuille's "Bounds on divsteps iterations in safegcd" gives 591 steps for 256 bits, and 2.304 for each further bit."""


@dataclass(frozen=True)
class Inversion:
    routine: str
    plan: Constant
    scratch_words: int


@cache
def inversion_of(method: str, variant: Variant) -> Inversion:
    """Divsteps multiply nothing longer than the variant does."""
    if method == "power":
        return Inversion("cs_curve_power", power_plan(variant.modulus.value - 2), POWER_SLOTS * variant.words)
    limb_bits = 30 if variant.multiplies_long else 15
    limbs = _limb_count(variant.modulus, limb_bits)
    return Inversion(f"cs_curve_divsteps_{limb_bits}", _divsteps_plan(variant.modulus, limb_bits), 4 * limbs)


def _limb_count(modulus: Modulus, limb_bits: int) -> int:
    return -(-32 * modulus.words // limb_bits)


@cache
def _divsteps_plan(modulus: Modulus, limb_bits: int) -> Constant:
    steps, count = _STEPS_PER_BIT * modulus.value.bit_length() + 2, _limb_count(modulus, limb_bits)
    limbs = ((modulus.value >> place * limb_bits) % (1 << limb_bits) for place in range(count))
    return Constant(pack(f"<{3 + count}I", count, ceil(steps / limb_bits), modulus.negated_inverse, *limbs))


@cache
def power_plan(exponent: int) -> Constant:
    """For an odd exponent. Its leading ones are built by doubling, and the best two runs on the way serve the rest."""
    rest = f"{exponent:b}".lstrip("1")
    lengths = [1]
    for bit in f"{exponent.bit_length() - len(rest):b}"[1:]:
        lengths += [2 * lengths[-1], 2 * lengths[-1] + 1][: 1 + int(bit)]
    plans = (_steps(lengths, rest, kept) for kept in combinations(lengths[1:], _RUNNING_SLOT - 1))
    return Constant(bytes(min(plans, key=len)) + b"\0")


def _steps(lengths: list[int], rest: str, kept: tuple[int, ...]) -> list[int]:
    slots = {length: slot for slot, length in enumerate((1, *kept))}
    steps = []
    for shorter, longer in pairwise(lengths):
        added = longer - shorter
        steps += [added, slots.get(added, _RUNNING_SLOT) | slots.get(longer, _RUNNING_SLOT) << 4]
    for zeros, ones in re.findall("(0+)(1+)", rest):
        skipped, left = len(zeros), len(ones)
        while left:
            run = max(length for length in slots if length <= left)
            steps += [skipped + run, slots[run] | _RUNNING_SLOT << 4]
            skipped, left = 0, left - run
    return steps
