"""One page of a longer list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: list[Item]
    total: int
    """How many match, on all pages together."""
    limit: int
    offset: int


def page_of(items: Sequence[Item], limit: int, offset: int) -> Page[Item]:
    return Page(list(items[offset : offset + limit]), len(items), limit, offset)
