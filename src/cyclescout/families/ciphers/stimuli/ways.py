"""One way to call a routine, and those for the routines that move bytes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from cyclescout.native.calls import Argument, Buffer, Call, Constant, Run


@dataclass(frozen=True)
class Way:
    routine: str
    make: Callable[[Random, int], Run]
    """From a source of randomness and the key's bytes."""
    key_bits: Sequence[int] = (0,)


def keyless(routine: str, make: Callable[[Random], Run]) -> Way:
    return Way(routine, lambda random, key_bytes: make(random))


def calling(routine: str, *arguments: Argument, after: Sequence[Call] = ()) -> Run:
    return Run(Call(routine, arguments), tuple(after))


def random_bytes(random: Random, size: int) -> Constant:
    return Constant(random.randbytes(size))


def some_length(random: Random, unit: int, most_units: int) -> int:
    """At least one byte. Whole units, and less than one, come up often, since both skip some code."""
    return random.randint(0, most_units) * unit + random.choice((0, random.randrange(unit))) or unit


def byte_ways() -> Iterator[Way]:
    def copy(random: Random, key_bytes: int) -> Run:
        size = random.choice((random.randrange(4), some_length(random, 4, 16)))
        return calling("cs_copy", Buffer(size), random_bytes(random, size), size)

    def fill(random: Random, key_bytes: int) -> Run:
        size = 16 * random.randint(1, 16)
        return calling("cs_fill", Buffer(size), 0, size)

    def xor(random: Random, key_bytes: int) -> Run:
        size = some_length(random, 16, random.choice((1, 8)))
        return calling("cs_xor", Buffer(size), random_bytes(random, size), random_bytes(random, size), size)

    yield from (Way("cs_copy", copy), Way("cs_fill", fill), Way("cs_xor", xor))
