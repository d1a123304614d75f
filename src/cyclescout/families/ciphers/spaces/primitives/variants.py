"""From a primitive's declaration to axes, configurations and concerns."""

from collections.abc import Iterable

from cyclescout.explorer.spaces.space import Axis, Choice, Concern, Parameters
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive, Option, Variant

_SAFE_KEY_BITS = 112


def axis_of(option: Option) -> Axis:
    choices = tuple(Choice(value, label) for value, label in option.labels.items())
    return Axis(option.name, option.title, option.description, choices)


def conventional_of(primitive: AnyPrimitive) -> Parameters:
    return {option.name: next(iter(option.labels)) for option in primitive.options} | dict(primitive.conventional)


def conflict_in(primitive: AnyPrimitive, parameters: Parameters) -> str | None:
    """Here and below, parameters of other primitives may be among them."""
    own = {option.name: parameters[option.name] for option in primitive.options if option.name in parameters}
    if any(own.items() <= variant.parameters.items() for variant in primitive.variants):
        return None
    return f"{primitive.title} has no variant with " + " and ".join(f"{name} {value}" for name, value in own.items())


def variant_of(primitive: AnyPrimitive, parameters: Parameters) -> Variant:
    found: Variant = next(variant for variant in primitive.variants if variant.parameters.items() <= parameters.items())
    return found


def named_options(options: Iterable[Option], parameters: Parameters) -> list[Option]:
    """Those that have a value here, and one that does not go without saying."""
    return [option for option in options if parameters.get(option.name) not in (None, option.unnamed)]


def name_of(options: Iterable[Option], parameters: Parameters) -> list[str]:
    """The words of a configuration's id. A number follows the last word of its option's name."""
    values = (
        (option.name.rpartition("_")[2], parameters[option.name]) for option in named_options(options, parameters)
    )
    return [f"{word}{value}" if isinstance(value, int) else value for word, value in values]


def concerns_of(primitive: AnyPrimitive, variant: Variant, mode: str, key_bits: int) -> list[Concern]:
    preventing = {
        primitive.weakness: bool(primitive.weakness),
        f"A {key_bits}-bit key can be found by search.": 0 < key_bits < _SAFE_KEY_BITS,
        "ECB shows which blocks of the plaintext are equal.": mode == "ecb",
    }
    found = [Concern(warning) for warning, applies in preventing.items() if applies]
    if not variant.has_secret_lookups:
        return found
    # Leaving such rows out helps only where a deployable one remains.
    is_avoidable = not found and not all(other.has_secret_lookups for other in primitive.variants)
    warning = (
        f"{primitive.title} looks up tables by secret index, "
        "which is safe only on a target that is known to have no cache or flash buffer before them."
    )
    return [*found, Concern(warning, is_avoidable=is_avoidable, is_secret_lookup=True)]
