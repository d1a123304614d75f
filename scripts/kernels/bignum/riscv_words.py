"""Sums and differences of words for RV32IM, where a comparison finds each carry. They overwrite t1 and t2."""

from collections.abc import Sequence

from scripts.kernels.bignum.listing import Listing
from scripts.kernels.core.program import WORD_BYTES


def word_at(base: str, index: int) -> str:
    return f"{WORD_BYTES * index}({base})"


def add_up(code: Listing, total: str, carry: str, terms: Sequence[str]) -> None:
    """Adds the terms to `total`, and counts the carries. Only the first term may be `carry` itself."""
    for index, term in enumerate(terms):
        code(f"add {total}, {total}, {term}", f"sltu {'t2' if index else carry}, {total}, {term}")
        if index:
            code(f"add {carry}, {carry}, t2")


def subtract(code: Listing, word: str, taken: str, borrow: str, *, is_first: bool, is_last: bool = False) -> None:
    if is_first:
        code(f"sltu {borrow}, {word}, {taken}", f"sub {word}, {word}, {taken}")
    elif is_last:
        code(f"sub {word}, {word}, {taken}", f"sub {word}, {word}, {borrow}")
    else:
        code(f"sltu t2, {word}, {taken}", f"sub t1, {word}, {taken}", f"sub {word}, t1, {borrow}")
        code(f"sltu {borrow}, t1, {borrow}", f"or {borrow}, {borrow}, t2")


def negate_if(code: Listing, words: Sequence[str], borrow: str, mask: str) -> None:
    """Leaves the borrow, a bit, as a mask."""
    code(f"neg {mask}, {borrow}")
    for word in words:
        code(f"xor {word}, {word}, {mask}", f"add {word}, {word}, {borrow}")
        if word != words[-1]:
            code(f"sltu {borrow}, {word}, {borrow}")
