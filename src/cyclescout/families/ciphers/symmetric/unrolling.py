"""The choice between a loop of rounds and rounds written out, which most block ciphers offer alike."""

from collections.abc import Callable, Iterable

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockVariant, Direction
from cyclescout.families.ciphers.symmetric.declaration import Option, Value
from cyclescout.families.ciphers.symmetric.extended import Instructions


def unrolling_option(name: str, title: str, rolled: str) -> Option:
    labels: dict[Value, str] = {"rolled": f"A loop of {rolled} a pass", "unrolled": "All rounds written out"}
    return Option(f"{name}_unrolling", f"Unrolling of {title}", "Whether the rounds are a loop.", labels)


def rolled_and_unrolled(
    options: tuple[Option, Option],
    sets: Iterable[Instructions],
    directions: tuple[Direction, Direction],
    context_bytes: Callable[[Instructions], int],
    *,
    has_secret_lookups: bool,
) -> tuple[BlockVariant, ...]:
    """The options are the unrolling and the instructions, for which routines' names have `{unrolling}` and `{uses}`."""

    def variant(uses: Instructions, unrolling: Value) -> BlockVariant:
        fields = {"unrolling": unrolling, "uses": uses.suffix}
        encrypt, decrypt = (
            Direction(direction.set_key.format(**fields), direction.process.format(**fields))
            for direction in directions
        )
        return BlockVariant(
            {options[0].name: unrolling, options[1].name: uses.value},
            encrypt,
            decrypt,
            lambda key_bytes: context_bytes(uses),
            has_secret_lookups=has_secret_lookups,
            needs=uses.needs,
        )

    return tuple(variant(uses, unrolling) for uses in sets for unrolling in options[0].labels)
