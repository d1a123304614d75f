"""Every variant's routines on the simulator, against Python's integers and the curves' affine laws."""

from functools import cache
from random import Random

import pytest

from cyclescout.export.stack_bound import stack_bound_bytes
from cyclescout.families.curves.fields import P256, P25519, variants_of
from cyclescout.families.curves.fields.moduli import ORDERS, PRIMES
from cyclescout.native.library import build_of
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.firmware import library_image
from tests.support.fields import Bench, check_arithmetic, check_formulas

TARGETS = {"thumb": "cortex-m0plus", "rv32": "ibex"}
UNWRITTEN_BYTES = 16
"""A frame may end in words that are never written."""
VARIANTS = [variant for modulus in (*PRIMES, *ORDERS) for variant in variants_of(modulus).values()]


@cache
def simulator(target_name, folder):
    target = load_target(target_name)
    return Simulator(target, library_image(target, build_of(folder)))


def bench(variant):
    return Bench(variant, simulator(TARGETS.get(variant.name, "cortex-m4f"), variant.modulus.folder))


def named(variant):
    return f"{variant.modulus.name}-{variant.name}"


@pytest.mark.parametrize("variant", VARIANTS, ids=named)
def test_arithmetic_is_right_at_the_bounds_and_takes_constant_time(variant):
    tested = bench(variant)
    check_arithmetic(tested, Random(1), 120 if variant.needs else 30)
    assert all(len(cycles) == 1 for cycles in tested.cycles.values()), tested.cycles


@pytest.mark.parametrize("variant", [variant for variant in VARIANTS if variant.modulus in PRIMES], ids=named)
def test_formulas_follow_the_group_law_in_constant_time(variant):
    tested = bench(variant)
    check_formulas(tested, Random(2))
    assert all(len(cycles) == 1 for cycles in tested.cycles.values()), tested.cycles


@pytest.mark.parametrize("variant", variants_of(P25519).values(), ids=named)
def test_every_number_around_a_multiple_of_the_prime_leaves_reduced(variant):
    tested, prime = bench(variant), P25519.value
    for number in (*range(prime - 2, prime + 40), *range(2 * prime - 2, 2**256)):
        element = tested.call("enter", P25519.plain(number)) if variant.is_montgomery else P25519.plain(number)
        assert tested.call("leave", element)[:32] == P25519.plain(number % prime)


@pytest.mark.parametrize("variant", [variant for variant in VARIANTS if variant.needs], ids=named)
def test_the_declared_frames_are_the_stack_that_assembly_takes(variant):
    tested = bench(variant)
    check_arithmetic(tested, Random(3), 1)
    check_formulas(tested, Random(3))
    target = load_target(TARGETS.get(variant.name, "cortex-m4f"))
    image = library_image(target, build_of(variant.modulus.folder))
    for operation in tested.stack_bytes.keys() - {"enter", "leave"}:
        bound = stack_bound_bytes(image, target.instruction_set.family, [variant.routines[operation]], [])
        assert 0 <= bound - tested.stack_bytes[operation] <= UNWRITTEN_BYTES, operation


@pytest.mark.parametrize("variant", variants_of(P256).values(), ids=named)
def test_a_multiplier_that_ends_early_leaks_only_where_the_variant_says_so(variant):
    target = load_target("cortex-m3")
    if variant.needs <= target.capabilities:
        tested = Bench(variant, simulator("cortex-m3", P256.folder))
        check_arithmetic(tested, Random(4), 4)
        assert (len(tested.cycles["multiply"]) > 1) == variant.multiplies_long
    else:
        assert variant.multiplies_long


@pytest.mark.parametrize("modulus", PRIMES, ids=lambda modulus: modulus.name)
def test_the_portable_twins_compute_the_same(modulus):
    """An Arm core runs the twins of RISC-V's assembly."""
    tested = Bench(variants_of(modulus)["rv32"], simulator("cortex-m4f", modulus.folder))
    check_arithmetic(tested, Random(5), 10)
    check_formulas(tested, Random(5))
