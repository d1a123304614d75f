"""The choice between a loop of rounds and rounds written out, which most block ciphers offer alike."""

from cyclescout.native.library.symmetric.block_ciphers import BlockVariant, Direction
from cyclescout.native.library.symmetric.declaration import Option, Value


def unrolling_option(name: str, title: str, rolled: str) -> Option:
    labels: dict[Value, str] = {"rolled": f"A loop of {rolled} a pass", "unrolled": "All rounds written out"}
    return Option(f"{name}_unrolling", f"Unrolling of {title}", "Whether the rounds are a loop.", labels)


def rolled_and_unrolled(
    option: Option, encrypt: Direction, decrypt: Direction, context_bytes: int, *, has_secret_lookups: bool
) -> tuple[BlockVariant, ...]:
    """`{}` in a routine's name stands for the option's value."""

    def named(direction: Direction, value: str) -> Direction:
        return Direction(direction.set_key.format(value), direction.process.format(value))

    return tuple(
        BlockVariant(
            {option.name: value},
            named(encrypt, value),
            named(decrypt, value),
            lambda key_bytes: context_bytes,
            has_secret_lookups=has_secret_lookups,
        )
        for value in map(str, option.labels)
    )
