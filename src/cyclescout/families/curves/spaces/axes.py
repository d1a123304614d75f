"""A curve's axes, and which of their values go with which operation."""

from functools import cache

from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Value
from cyclescout.families.curves.combs import Comb
from cyclescout.families.curves.curves import MOST_SECRET_TEETH, X25519, Curve, Operation
from cyclescout.families.curves.fields import variants_of
from cyclescout.families.curves.programs import Program

NONE = "none"
_WINDOWS = range(1, 6)
_BASE_WINDOWS = (1, 4, 6, 8)
_WORDS_IN_IDS = {
    "field": "",
    "inversion": "",
    "comb": "comb",
    "window": "window",
    "base_window": "base",
    "hashing": "hash",
}
_INVERSION = Axis(
    "inversion",
    "Inversion",
    "How a coordinate or a scalar is inverted. Both ways take constant time.",
    (Choice("power", "Inversion by a power"), Choice("divsteps", "Inversion by divsteps")),
)


def axes_of(curve: Curve) -> tuple[Axis, ...]:
    fields = (Choice(variant.name, f"Field in {variant.label}") for variant in variants_of(curve.group.prime).values())
    combs = (Choice(name, _comb_label(comb)) for name, comb in curve.combs.items())
    common = (
        Axis("field", "Field arithmetic", "How coordinates are multiplied and reduced.", tuple(fields)),
        _INVERSION,
        Axis(
            "comb",
            "Comb",
            "Teeth by blocks of a table in flash, for the generator and a fixed key. Teeth save additions, and both "
            "save doublings.",
            (Choice(NONE, "Montgomery's ladder" if curve is X25519 else "No comb"), *combs),
        ),
    )
    if not curve.hash:
        return common
    hashing = curve.hash.options[0]
    return (
        *common,
        Axis(
            "window",
            "Window",
            "The bits of a signed digit for the peer's point, whose odd multiples are computed in RAM.",
            (Choice(NONE, "No window"), *(Choice(bits, _window_label(bits, "RAM")) for bits in _WINDOWS)),
        ),
        Axis(
            "base_window",
            "Generator's window",
            "The same for the generator in verifying. Its odd multiples stand in flash.",
            (
                Choice(NONE, "No window for the generator"),
                *(Choice(bits, _window_label(bits, "flash")) for bits in _BASE_WINDOWS),
            ),
        ),
        Axis(
            "hashing",
            hashing.title,
            hashing.description,
            (Choice(NONE, "No hash"), *(Choice(value, hashing.labels[value]) for value in curve.hash_variants)),
        ),
    )


def _comb_label(comb: Comb) -> str:
    if comb.entries == 1:
        return "No table, one bit an addition"
    return f"Comb of {comb.teeth} teeth, {comb.entries} points in flash"


def _window_label(bits: int, memory: str) -> str:
    return f"Window of {bits} bits, {2**bits // 2} points in {memory}" if bits > 1 else f"One point in {memory}"


def conflict(parameters: Parameters) -> str | None:
    chosen = {name for name, value in parameters.items() if value != NONE}
    if {"comb", "window"} <= chosen:
        return "a comb takes the place of a window"
    if "window" in parameters and not {"comb", "window"} & chosen:
        return "it needs a comb or a window"
    if "base_window" in chosen and "window" not in chosen:
        return "the generator's window goes with one for the key"
    return None


def configuration_of(curve: Curve, parameters: Parameters) -> Configuration:
    words = [f"{_WORDS_IN_IDS[name]}{value}" for name, value in parameters.items() if value != NONE]
    is_ladder = curve is X25519 and parameters["comb"] == NONE
    config = "-".join((curve.name, *words, *(["ladder"] if is_ladder else [])))
    hashing = curve.hash_variants.get(parameters.get("hashing", NONE))
    needs = variants_of(curve.group.prime)[str(parameters["field"])].needs | (hashing.needs if hashing else frozenset())
    return Configuration(config, dict(parameters), config, needs)


def unused_axes(curve: Curve, operation: Operation, *, fixed_key: bool) -> list[str]:
    unused = {
        "comb": operation == "agree" or (operation == "verify" and not fixed_key),
        "window": operation in ("generate", "sign"),
        "base_window": operation != "verify",
        "hashing": not curve.hashes_in(operation),
    }
    return [name for name, is_unused in unused.items() if is_unused]


def objection(curve: Curve, operation: Operation, parameters: Parameters, *, fixed_key: bool) -> str | None:
    chosen = {name for name, value in parameters.items() if value != NONE}
    for name in sorted(chosen.intersection(unused_axes(curve, operation, fixed_key=fixed_key))):
        is_for_fixed_key = name == "comb" and operation == "verify"
        return "verifying with a comb needs fixed_key" if is_for_fixed_key else f"to {operation} takes no {name}"
    if curve.hashes_in(operation) and "hashing" not in chosen:
        return f"to {operation} needs a hash"
    if operation == "verify":
        return "the generator needs a window too" if "window" in chosen and "base_window" not in chosen else None
    if "comb" in chosen and curve.combs[str(parameters["comb"])].teeth > MOST_SECRET_TEETH:
        return f"a comb of more than {MOST_SECRET_TEETH} teeth is only for verifying"
    return None


def program_of(curve: Curve, operation: Operation, parameters: Parameters) -> Program:
    return _program(curve, operation, *(parameters.get(name, NONE) for name in _WORDS_IN_IDS))


@cache
def _program(
    curve: Curve,
    operation: Operation,
    field: Value,
    inversion: Value,
    comb: Value,
    window: Value,
    base_window: Value,
    hashing: Value,
) -> Program:
    variant = variants_of(curve.group.prime)[str(field)]
    own, base = (0 if bits == NONE else int(bits) for bits in (window, base_window))
    chosen = curve.combs.get(str(comb))
    return Program(curve, operation, variant, str(inversion), chosen, own, base, curve.hash_variants.get(hashing))
