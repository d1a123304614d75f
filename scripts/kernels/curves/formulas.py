"""Point formulas, written once for the C and for all assembly. field/field.h says what each computes.

A step is `x * y`, `x + y`, `x - y`, `square x`, `halve x`, `x add_a24 y` or `x select y`, which is x if the word at `b`
is all ones. Assembly keeps the last result in registers, so a step is cheapest if it uses the one before.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS = {"*": "multiply", "+": "add", "-": "subtract"}
POINTERS = ("r", "a", "b")


@dataclass(frozen=True)
class Place:
    pointer: str
    """One of `POINTERS`, or `t` for the temporaries."""
    index: int


@dataclass(frozen=True)
class Step:
    operation: str
    result: Place
    operands: tuple[Place, ...]
    text: str


@dataclass(frozen=True)
class Formula:
    name: str
    steps: tuple[Step, ...]

    @property
    def temporaries(self) -> int:
        return max((step.result.index + 1 for step in self.steps if step.result.pointer == "t"), default=0)


def formula(name: str, text: str, **coordinates: str) -> Formula:
    """`coordinates` names those of each pointer. `r` may be `a`, so no step may read from `a` what `r` has replaced."""

    def place(word: str) -> Place:
        pointer, _, coordinate = word.partition(".")
        if pointer in POINTERS:
            return Place(pointer, coordinates[pointer].split().index(coordinate) if coordinate else 0)
        return Place("t", int(word.removeprefix("t")))

    def steps() -> Iterator[Step]:
        replaced: set[Place] = set()
        for line in filter(None, map(str.strip, re.split(r"[;\n]", text))):
            result, _, *words = line.split()
            operation = words.pop(-2)
            step = Step(_OPERATORS.get(operation, operation), place(result), tuple(map(place, words)), line)
            if replaced & set(step.operands) and coordinates.get("a") == coordinates.get("r"):
                raise ValueError(f"In {name}, `{line}` reads a coordinate that may have been replaced.")
            if step.result.pointer == "r":
                replaced.add(Place("a", step.result.index))
            yield step

    return Formula(name, tuple(steps()))


# The usual doubling for a = -3, on the point scaled by one half, which saves its multiples of 2, 4 and 8.
_JACOBIAN_DOUBLE = """
    t0 = square a.z; t1 = t0 + a.x; t0 = a.x - t0; t0 = t0 * t1; t1 = halve t0; t0 = t1 + t0
    r.z = a.y * a.z; t1 = square a.y; t2 = t1 * a.x; t1 = square t1
    t3 = square t0; t3 = t3 - t2; r.x = t3 - t2
    t2 = t2 - r.x; t2 = t2 * t0; r.y = t2 - t1"""
_JACOBIAN_ADD_AFFINE = """
    t0 = square a.z; t1 = t0 * a.z; t1 = t1 * b.y; t1 = t1 - a.y
    t0 = t0 * b.x; t0 = t0 - a.x; r.z = t0 * a.z
    t2 = square t0; t0 = t2 * t0; t2 = t2 * a.x
    t3 = square t1; t3 = t3 - t0; t3 = t3 - t2; r.x = t3 - t2
    t2 = t2 - r.x; t2 = t2 * t1; t0 = t0 * a.y; r.y = t2 - t0"""

JACOBIAN = (
    formula("jacobian_double", _JACOBIAN_DOUBLE, r="x y z", a="x y z"),
    formula("jacobian_add_affine", _JACOBIAN_ADD_AFFINE, r="x y z", a="x y z", b="x y"),
)

# The sum does not care which point is which. So nothing is swapped, and the mask only picks the one to double.
_LADDER_STEP = """
    t0 = r.x2 + r.z2; t1 = r.x2 - r.z2; t3 = r.x3 - r.z3; t4 = t3 * t0; t2 = r.x3 + r.z3; r.x2 = t2 * t1
    r.x3 = r.x2 + t4; r.x3 = square r.x3; t4 = t4 - r.x2; t4 = square t4; r.z3 = t4 * a
    t0 = t2 select t0; t0 = square t0; t1 = t3 select t1; t1 = square t1; r.x2 = t1 * t0
    t1 = t0 - t1; t0 = t1 add_a24 t0; r.z2 = t0 * t1"""
# As in RFC 8032. They leave its E, F, G and H in t2, t3, t1 and t0.
_EDWARDS_DOUBLE = """
    t2 = square a.y; t3 = square a.x; t0 = t3 + t2; t1 = t3 - t2
    t2 = a.x + a.y; t2 = square t2; t2 = t0 - t2
    t3 = square a.z; t3 = t3 + t3; t3 = t3 + t1"""
_EDWARDS_ADD = """
    t2 = a.y - a.x; t2 = t2 * b.minus; t1 = a.y + a.x; t1 = t1 * b.plus; t0 = t1 + t2; t2 = t1 - t2
    t4 = a.t * b.t; t3 = {}; t1 = t3 + t4; t3 = t3 - t4"""
_PROJECTIVE = "; r.x = t3 * t2; r.y = t1 * t0; r.z = t3 * t1"
_EXTENDED = _PROJECTIVE + "; r.t = t2 * t0"
_POINTS = {"r": "x y z t", "a": "x y z t", "b": "plus minus t z"}

CURVE_25519 = (
    formula("ladder_step", _LADDER_STEP, r="x2 z2 x3 z3"),
    formula("edwards_double", _EDWARDS_DOUBLE + _EXTENDED, **_POINTS),
    formula("edwards_double_projective", _EDWARDS_DOUBLE + _PROJECTIVE, **_POINTS),
    formula("edwards_add", _EDWARDS_ADD.format("a.z * b.z") + _EXTENDED, **_POINTS),
    formula("edwards_add_affine", _EDWARDS_ADD.format("a.z + a.z") + _EXTENDED, **_POINTS),
)
