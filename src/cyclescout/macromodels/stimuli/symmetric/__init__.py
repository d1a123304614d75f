"""Recipes for ciphers and hashes, derived from their declarations. Their messages are all short."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from cyclescout.macromodels.stimuli.recipe import Recipe
from cyclescout.macromodels.stimuli.symmetric.aeads import aead_ways
from cyclescout.macromodels.stimuli.symmetric.ciphers import block_cipher_ways, long_call_ways, stream_cipher_ways
from cyclescout.macromodels.stimuli.symmetric.hashes import hash_ways
from cyclescout.macromodels.stimuli.symmetric.tls import tls_ways
from cyclescout.macromodels.stimuli.symmetric.ways import Way, byte_ways
from cyclescout.native.calls import Run
from cyclescout.native.library import Part
from cyclescout.native.library.symmetric import primitives, tls_suites
from cyclescout.native.library.symmetric.aeads import Aead
from cyclescout.native.library.symmetric.block_ciphers import BlockCipher
from cyclescout.native.library.symmetric.declaration import AnyPrimitive
from cyclescout.native.library.symmetric.hashes import Hash
from cyclescout.native.library.symmetric.stream_ciphers import StreamCipher
from cyclescout.native.meters import OVERLAPS_CALLS

_WAYS_BY_KIND: dict[type, Callable[..., Iterator[Way]]] = {
    BlockCipher: block_cipher_ways,
    StreamCipher: stream_cipher_ways,
    Hash: hash_ways,
    Aead: aead_ways,
}


def recipes(part: Part, capabilities: frozenset[str]) -> dict[str, Recipe]:
    """A routine that serves many variants, as a mode does, is called with each that the part and the target have."""
    by_routine: dict[str, list[Way]] = {}
    held = (
        replace(each, variants=tuple(variant for variant in each.variants if variant.needs <= capabilities))
        for each in primitives().values()
        if set(each.folders) <= set(part.symmetric)
    )
    of_sessions = tls_ways(capabilities) if part == tls_suites.PART else ()
    for way in (*byte_ways(), *of_sessions, *(way for primitive in held for way in _ways_of(primitive, capabilities))):
        by_routine.setdefault(way.routine, []).append(way)
    return {routine: _recipe(ways) for routine, ways in by_routine.items()}


def _ways_of(primitive: AnyPrimitive, capabilities: frozenset[str]) -> Iterator[Way]:
    def keyless(routine: str, make: Callable[[Random], Run]) -> Way:
        return Way(routine, lambda random, key_bytes: make(random))

    yield from _WAYS_BY_KIND[type(primitive)](primitive)
    if isinstance(primitive, BlockCipher) and OVERLAPS_CALLS in capabilities:
        yield from long_call_ways(primitive)
    yield from (keyless(*each) for each in primitive.inner_routines.items())


def _recipe(ways: list[Way]) -> Recipe:
    def make(routine: str, random: Random, key_bytes: int | None = None) -> Run:
        way = random.choice([each for each in ways if key_bytes is None or 8 * key_bytes in each.key_bits])
        return way.make(random, random.choice(way.key_bits) // 8 if key_bytes is None else key_bytes)

    def accepts(key_bytes: int | None = None) -> bool:
        return key_bytes is None or any(8 * key_bytes in way.key_bits for way in ways)

    return Recipe(make, accepts)
