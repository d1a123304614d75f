from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from cyclescout.explorer.budget import Offer, cheapest_within, smallest

SIZES = {"a": 100, "b": 250, "c": 40, "d": 700, "e": 310, "f": 90}
offers = st.builds(Offer, st.text("xyz", max_size=3), st.integers(1, 50), st.frozensets(st.sampled_from(list(SIZES))))
stages = st.lists(st.lists(offers, min_size=1, max_size=5), min_size=1, max_size=4)


def bytes_and_cost(chosen):
    return sum(SIZES[name] for name in {name for offer in chosen for name in offer.code}), sum(o.cost for o in chosen)


@given(stages, st.integers(0, 1500))
def test_the_search_finds_what_trying_every_set_finds(stages, budget):
    costs = [cost for size, cost in map(bytes_and_cost, product(*stages)) if size <= budget]
    found = cheapest_within(stages, SIZES, budget)
    assert (found is None) == (not costs)
    if found:
        assert all(offer in offers for offer, offers in zip(found, stages, strict=True))
        assert bytes_and_cost(found)[0] <= budget
        assert bytes_and_cost(found)[1] == min(costs)


@given(stages)
def test_the_smallest_set_is_the_smallest_of_all_and_then_the_cheapest(stages):
    assert bytes_and_cost(smallest(stages, SIZES)) == min(map(bytes_and_cost, product(*stages)))


def test_a_stage_takes_its_second_best_to_share_anothers_code():
    signing = [Offer("fast", 100, frozenset("d")), Offer("small", 300, frozenset("a"))]
    verifying = [Offer("own kernel", 5, frozenset("e")), Offer("shared kernel", 6, frozenset("d"))]
    assert [each.program for each in cheapest_within([signing, verifying], SIZES, 800)] == ["fast", "shared kernel"]
