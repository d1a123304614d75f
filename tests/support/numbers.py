"""Hypothesis strategies for numbers whose limbs provoke carries and corrections."""

from hypothesis import strategies as st

LIMB = 1 << 32
limbs = st.sampled_from([0, 1, 2, LIMB // 2 - 1, LIMB // 2, LIMB - 2, LIMB - 1]) | st.integers(0, LIMB - 1)


def numbers(length):
    by_limb = st.lists(limbs, min_size=length, max_size=length).map(
        lambda parts: sum(part << 32 * place for place, part in enumerate(parts))
    )
    return by_limb | st.sampled_from([0, 1, LIMB**length - 1])


def full_numbers(length):
    """With a top limb that is not zero."""
    return numbers(length).map(lambda value: value if value >= LIMB ** (length - 1) else value + LIMB ** (length - 1))
