from itertools import product
from math import inf

from hypothesis import given
from hypothesis import strategies as st

from cyclescout.explorer.pipeline.selecting.budget import Offer, best_set

SIZES = {"a": 100, "b": 250, "c": 40, "d": 700, "e": 310, "f": 90}
cycles, symbols = st.integers(1, 50), st.frozensets(st.sampled_from(list(SIZES)))
offers = st.builds(Offer, st.text("xyz", max_size=3), cycles, cycles, symbols, st.integers(0, 60))
stages = st.lists(st.lists(offers, min_size=1, max_size=5), min_size=1, max_size=4)


def sums(chosen):
    """Code, mean cycles and longest cycles."""
    shared = sum(SIZES[name] for name in {name for offer in chosen for name in offer.symbols})
    own, mean, longest = zip(*((one.own_bytes, one.mean_cycles, one.longest_cycles) for one in chosen), strict=True)
    return shared + sum(own), sum(mean), sum(longest)


@given(stages, st.integers(0, 1500), st.integers(20, 150) | st.just(inf))
def test_the_search_finds_what_trying_every_set_finds(stages, max_bytes, max_cycles):
    means = [mean for size, mean, longest in map(sums, product(*stages)) if size <= max_bytes and longest <= max_cycles]
    found = best_set(stages, SIZES, "mean_cycles", max_bytes, max_cycles)
    assert (found is None) == (not means)
    if found:
        assert all(offer in offers for offer, offers in zip(found, stages, strict=True))
        size, mean, longest = sums(found)
        assert (size <= max_bytes, longest <= max_cycles, mean) == (True, True, min(means))


@given(stages)
def test_the_smallest_set_is_the_smallest_of_all_and_then_the_fastest(stages):
    assert sums(best_set(stages, SIZES, "code_bytes"))[:2] == min(map(sums, product(*stages)))[:2]


def test_a_stage_takes_its_second_best_to_share_anothers_code():
    signing = [Offer("fast", 100, 100, frozenset("d")), Offer("small", 300, 300, frozenset("a"))]
    verifying = [Offer("own kernel", 5, 5, frozenset("e")), Offer("shared kernel", 6, 6, frozenset("d"))]
    found = best_set([signing, verifying], SIZES, "mean_cycles", 800)
    assert [offer.program for offer in found] == ["fast", "shared kernel"]


def test_fifteen_stages_of_five_families_are_solved_without_a_word_on_the_terminal(capfd):
    """Three stages of a family differ only in their weights, so the best set gives them one variant."""
    variants, weights = range(8), (1, 2, 4)

    def cycles_of(family, variant):
        return (family + 2) * 10**6 // (variant + 1)

    sizes = {f"{family} {variant}": 300 * (variant + family + 1) for family in range(5) for variant in variants}
    stages = [
        [Offer("", *[weight * cycles_of(family, one)] * 2, frozenset({f"{family} {one}"})) for one in variants]
        for family in range(5)
        for weight in weights
    ]
    fitting = (chosen for chosen in product(variants, repeat=5) if 300 * (sum(chosen) + 15) <= 9000)
    least = sum(weights) * min(sum(map(cycles_of, range(5), chosen)) for chosen in fitting)
    assert sum(offer.mean_cycles for offer in best_set(stages, sizes, "mean_cycles", 9000)) == least
    assert capfd.readouterr().out == ""
