"""Blowfish."""

from cryptography.hazmat.decrepit.ciphers.algorithms import Blowfish

from cyclescout.families.ciphers.symmetric.block_ciphers import SHORT_BLOCKS, BlockCipher, Direction, openssl_ecb
from cyclescout.families.ciphers.symmetric.declaration import Vector
from cyclescout.families.ciphers.symmetric.extended import instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.unrolling import rolled_and_unrolled, unrolling_option

_SETS = instruction_sets("sbox")
_OPTIONS = (unrolling_option("blowfish", "Blowfish", "two rounds"), instructions_option("blowfish", "Blowfish", _SETS))
_DIRECTIONS = (
    Direction("cs_blowfish_encrypt_key_{unrolling}{uses}", "cs_blowfish_{unrolling}{uses}"),
    Direction("cs_blowfish_decrypt_key_{unrolling}{uses}", "cs_blowfish_{unrolling}{uses}"),
)
_SOURCE = "Eric Young's vectors"

BLOWFISH = BlockCipher(
    name="blowfish",
    title="Blowfish",
    folders=("blowfish",),
    options=_OPTIONS,
    variants=rolled_and_unrolled(
        _OPTIONS, _SETS, _DIRECTIONS, lambda uses: 4 * (18 + 4 * 256) + uses.aligning_bytes, has_secret_lookups=True
    ),
    key_bits=range(32, 449, 8),
    block_bytes=8,
    weakness=f"Blowfish is obsolete. {SHORT_BLOCKS}",
    oracle=openssl_ecb(Blowfish),
    vectors=(
        Vector(_SOURCE, "00" * 8, "4ef997456198dd78", key="00" * 8),
        Vector(_SOURCE, "11" * 8, "61f9c3802281b096", key="0123456789abcdef"),
        Vector(_SOURCE, "fedcba9876543210", "93142887ee3be15c", key="f0e1d2c3b4a5968778695a4b3c2d1e0f"),
    ),
)

PRIMITIVES = (BLOWFISH,)
