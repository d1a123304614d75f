"""A sum of many words and products, kept by column until each column is settled into one word."""

from collections.abc import Callable
from functools import partial

from scripts.kernels.core.program import WORD_BITS, WORD_MAX, Value
from scripts.kernels.machines.words import Carry, WordMachine
from scripts.kernels.numbers.chains import Number, word_of


class Columns:
    """Whoever adds terms also widens the range by their total. That range alone lets the top column wrap."""

    def __init__(self, machine: WordMachine, count: int) -> None:
        self.machine = machine
        self.words: list[Value] = []
        """Those of the settled columns."""
        self.constant = 0
        self.when_settled: Callable[[int, Value], None] = lambda column, word: None
        self._count = count
        self._lowest = self._highest = 0
        self._terms: list[list[Value]] = [[] for _ in range(count + 1)]
        self._shared: set[Value] = set()
        self._deferred: list[list[Callable[[], None]]] = [[] for _ in range(count)]
        self._repayments: list[list[Value]] = [[] for _ in range(count)]
        # What the last settled column carried.
        self._flag: Carry | None = None
        self._carries = machine.zero

    def widen(self, highest: int, lowest: int = 0) -> None:
        self._highest += highest
        self._lowest += lowest

    def waiting(self, column: int) -> int:
        return len(self._terms[column])

    def is_one_word(self, column: int) -> bool:
        """Whether settling it would take no instruction."""
        return self.waiting(column) == 1 and not self._deferred[column] and not word_of(self.constant, column)

    def add(self, column: int, word: Value, *, is_shared: bool = False) -> None:
        """A shared word is needed again, so it had better not be overwritten."""
        self._terms[column].append(word)
        if is_shared:
            self._shared.add(word)

    def add_later(self, column: int, make: Callable[[], Value]) -> None:
        """The word is made when its column is settled, and takes no register until then."""
        self._deferred[column].append(lambda: self.add(column, make()))

    def add_product(self, column: int, x: Value, y: Value, *, absorbs: bool = True) -> None:
        """It takes up to two of the column's words with it."""
        if column == len(self.words) and not self.machine.has_umaal:
            self._count_flag()
            self._add_carries(column)
        addends = [self._take(column) for _ in range(min(2, self.waiting(column)) if absorbs else 0)]
        low, high = self.machine.multiply_add(x, y, addends)
        self.add(column, low)
        self.add(column + 1, high)

    def add_product_later(self, column: int, x: Value, y: Value) -> None:
        self._deferred[column].insert(0, partial(self.add_product, column, x, y))

    def repay(self, column: int, mask: Value) -> None:
        """Takes 1 from the column if the mask is all ones. The columns below must then be sure to carry into it."""
        self._repayments[column].append(mask)

    def settle(self) -> None:
        machine, column = self.machine, len(self.words)
        for mask in self._repayments[column]:
            self._count_flag()
            bound = self._carries.bound
            self._carries, _ = machine.add(self._carries, mask, wraps=True)
            self._carries.bound = bound
        for action in self._deferred[column]:
            action()
        self._add_carries(column)
        if word := word_of(self.constant, column):
            self.add(column, machine.constant(word), is_shared=True)
        self._terms[column] = machine.merged(self._terms[column]) or [machine.zero]
        is_top = column == self._count - 1
        if machine.has_umaal and not is_top:
            self._compress_with_products(column)
        else:
            self._compress(column, wraps=is_top)
        self.words.append(self._terms[column].pop())
        self.when_settled(column, self.words[-1])

    def number(self, dropped: int = 0) -> Number:
        """The sum, without that many of its low words."""
        while len(self.words) < self._count:
            self.settle()
        return Number(self.words[dropped:], self._highest >> WORD_BITS * dropped, self._lowest >> WORD_BITS * dropped)

    def _take(self, column: int, *, prefers_shared: bool = False) -> Value:
        """The latest, since it is the likeliest to be in a register."""
        terms = self._terms[column]
        liked = [index for index, term in enumerate(terms) if (term in self._shared) == prefers_shared]
        order = [*reversed(liked), *(index for index in range(len(terms)) if index not in liked)]
        if len(terms) > 2:
            return terms.pop(order[self.machine.choices.detail(f"take {column} {len(terms)}", len(terms))])
        return terms.pop(order[0]) if terms else self.machine.zero

    def _count_flag(self) -> None:
        self._carries, self._flag = self.machine.add_small(self._carries, self.machine.zero, self._flag), None

    def _add_carries(self, column: int) -> None:
        if self._carries is not self.machine.zero:
            self.add(column, self._carries)
            self._carries = self.machine.zero

    def _compress(self, column: int, *, wraps: bool) -> None:
        """Each addition's carry is counted, but that of the last stays in the flag for the next column."""
        machine, total = self.machine, self._take(column)
        total, self._flag = machine.add(total, self._take(column), self._flag, wraps=wraps)
        while self.waiting(column):
            self._count_flag()
            total, self._flag = machine.add(total, self._take(column), wraps=wraps)
        if not machine.has_carry_flag:
            self._count_flag()
        self.add(column, total)

    def _compress_with_products(self, column: int) -> None:
        """A multiplication by 1 adds three words in a cycle, beside the chain of the carry flag."""
        machine, terms = self.machine, self._terms[column]
        smallest = min(terms, key=lambda term: term.bound)
        has_room = self._flag and smallest.bound < WORD_MAX and smallest.constant is None
        if has_room and len(terms) % 2 != machine.choices.detail(f"flag {column}"):
            terms.remove(smallest)
            terms.append(machine.add_small(smallest, machine.zero, self._flag))
            self._flag = None
        if self._flag or len(terms) % 2 == 0:
            total, self._flag = machine.add(self._take(column), self._take(column, prefers_shared=True), self._flag)
            terms.append(total)
        while len(terms) > 1:
            self.add_product(column, self._take(column, prefers_shared=True), machine.constant(1))
