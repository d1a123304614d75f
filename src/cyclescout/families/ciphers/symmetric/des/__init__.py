"""DES and 3DES, which share all their code."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES

from cyclescout.families.ciphers.symmetric.block_ciphers import (
    SHORT_BLOCKS,
    BlockCipher,
    BlockVariant,
    Direction,
    openssl_ecb,
)
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector, vector_needs
from cyclescout.families.ciphers.symmetric.des import bitslice
from cyclescout.families.ciphers.symmetric.extended import Instructions, instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.unrolling import unrolling_option
from cyclescout.native.calls import Run

_LANES = Option(
    "des_lanes",
    "Lanes of DES",
    "One block with tables, or many bitsliced, with a bit of each in every register.",
    {
        1: "Tables (2 KB, or 8 KB with SBOX)",
        **{lanes: f"Bitsliced, {lanes} blocks a swipe" for lanes in bitslice.LANES},
    },
)
_UNROLLING = unrolling_option("des", "DES", "one or two rounds")
_SETS = instruction_sets("rolx", "sbox", "xbox")
_INSTRUCTIONS = instructions_option("des", "DES", _SETS)


def _with_tables(unrolling: str, uses: Instructions) -> BlockVariant:
    return BlockVariant(
        {_LANES.name: 1, _UNROLLING.name: unrolling, _INSTRUCTIONS.name: uses.value},
        encrypt=Direction("cs_des_encrypt_key", f"cs_des_{unrolling}{uses.suffix}"),
        decrypt=Direction("cs_des_decrypt_key", f"cs_des_{unrolling}{uses.suffix}"),
        context_bytes=lambda key_bytes: 4 + 128 * (1 if key_bytes == 8 else 3),
        has_secret_lookups=True,
        needs=uses.needs,
    )


def _bitsliced(lanes: int) -> BlockVariant:
    return BlockVariant(
        {_LANES.name: lanes, _UNROLLING.name: "rolled", _INSTRUCTIONS.name: Instructions().value},
        encrypt=Direction(bitslice.SET_KEY.format("encrypt"), f"cs_des_blocks_{lanes}"),
        decrypt=Direction(bitslice.SET_KEY.format("decrypt"), f"cs_des_blocks_{lanes}"),
        context_bytes=bitslice.context_bytes,
        lanes=lanes,
        needs=vector_needs(lanes),
    )


def _steps(lanes: int) -> dict[str, Callable[[Random], Run]]:
    def blocks(random: Random) -> int:
        return random.choice((lanes, random.randint(1, lanes), random.randint(1, lanes)))

    return {
        f"cs_des_swizzle_in_{lanes}": lambda random: bitslice.swizzle_in(lanes, blocks(random), random),
        f"cs_des_rounds_{lanes}": lambda random: bitslice.rounds(lanes, random.choice((8, 24)), random),
        f"cs_des_swizzle_out_{lanes}": lambda random: bitslice.swizzle_out(lanes, blocks(random), random),
    }


_NOW_IS_THE_TIME = b"Now is the time for all ".hex()

DES = BlockCipher(
    name="des",
    title="DES",
    folders=("des",),
    options=(_LANES, _UNROLLING, _INSTRUCTIONS),
    variants=(
        *(_with_tables(str(unrolling), uses) for uses in _SETS for unrolling in _UNROLLING.labels),
        *map(_bitsliced, bitslice.LANES),
    ),
    key_bits=(64,),
    default_key_bits=64,
    block_bytes=8,
    weakness="DES is broken: only 56 bits of its key count.",
    oracle=openssl_ecb(lambda key: TripleDES((3 * key)[:24])),
    inner_routines={routine: make for lanes in bitslice.LANES for routine, make in _steps(lanes).items()},
    vectors=(
        Vector(
            "FIPS 81, table B1",
            _NOW_IS_THE_TIME,
            "3fa40e8a984d4815 6a271787ab8883f9 893d51ec4b563b53",
            key="0123456789abcdef",
        ),
        Vector(
            "FIPS 81, table C1",
            _NOW_IS_THE_TIME,
            "e5c7cdde872bf27c 43e934008c389c0f 683788499a7c05f6",
            key="0123456789abcdef",
            iv="1234567890abcdef",
            mode="cbc",
        ),
    ),
)

TRIPLE_DES = replace(
    DES,
    name="3des",
    title="3DES",
    key_bits=(128, 192),
    default_key_bits=192,
    weakness=f"3DES is obsolete. {SHORT_BLOCKS}",
    vectors=(
        Vector(
            "NIST SP 800-67, appendix B",
            b"The qufck brown fox jump".hex(),
            "a826fd8ce53b855f cce21c8112256fe6 68d5c05dd9b6b900",
            key="0123456789abcdef 23456789abcdef01 456789abcdef0123",
        ),
    ),
)

PRIMITIVES = (DES, TRIPLE_DES)
