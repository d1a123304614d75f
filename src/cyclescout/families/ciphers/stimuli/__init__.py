"""Recipes for ciphers and hashes, derived from their declarations. Their messages are all short."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random

from cyclescout.families.ciphers.stimuli.aeads import aead_ways
from cyclescout.families.ciphers.stimuli.ciphers import block_cipher_ways, long_call_ways, stream_cipher_ways
from cyclescout.families.ciphers.stimuli.hashes import hash_ways
from cyclescout.families.ciphers.stimuli.tls import tls_ways
from cyclescout.families.ciphers.stimuli.ways import Way, byte_ways, keyless
from cyclescout.families.ciphers.symmetric import primitives, tls_suites
from cyclescout.families.ciphers.symmetric.aeads import Aead
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher
from cyclescout.families.ciphers.symmetric.declaration import AnyPrimitive
from cyclescout.families.ciphers.symmetric.hashes import Hash, TruncatedHash
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher
from cyclescout.macromodels.recipe import Recipe
from cyclescout.native.calls import Run
from cyclescout.native.library import Build
from cyclescout.native.meters import OVERLAPS_CALLS

_WAYS_BY_KIND: dict[type, Callable[..., Iterator[Way]]] = {
    BlockCipher: block_cipher_ways,
    StreamCipher: stream_cipher_ways,
    Hash: hash_ways,
    TruncatedHash: hash_ways,
    Aead: aead_ways,
}


def recipes(build: Build, capabilities: frozenset[str]) -> dict[str, Recipe]:
    """A routine that serves many variants, as a mode does, is called with each that the build and the target have."""
    by_routine: dict[str, list[Way]] = {}
    held = (
        replace(declared, variants=tuple(variant for variant in declared.variants if variant.needs <= capabilities))
        for declared in primitives().values()
        if set(declared.build.folders) <= set(build.folders)
    )
    of_sessions = tls_ways(capabilities) if build == tls_suites.TLS_BUILD else ()
    for way in (*byte_ways(), *of_sessions, *(way for primitive in held for way in _ways_of(primitive, capabilities))):
        by_routine.setdefault(way.routine, []).append(way)
    return {routine: _recipe(ways) for routine, ways in by_routine.items()}


def _ways_of(primitive: AnyPrimitive, capabilities: frozenset[str]) -> Iterator[Way]:
    yield from _WAYS_BY_KIND[type(primitive)](primitive)
    if isinstance(primitive, BlockCipher) and OVERLAPS_CALLS in capabilities:
        yield from long_call_ways(primitive)
    yield from (keyless(*inner) for inner in primitive.inner_routines.items())


def _recipe(ways: list[Way]) -> Recipe:
    def make(routine: str, random: Random, key_bytes: int | None = None) -> Run:
        way = random.choice([usable for usable in ways if key_bytes is None or 8 * key_bytes in usable.key_bits])
        return way.make(random, random.choice(way.key_bits) // 8 if key_bytes is None else key_bytes)

    def accepts(key_bytes: int | None = None) -> bool:
        return key_bytes is None or any(8 * key_bytes in way.key_bits for way in ways)

    return Recipe(make, accepts)
