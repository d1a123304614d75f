"""IDEA."""

from cryptography.hazmat.decrepit.ciphers.algorithms import IDEA as OPENSSL_IDEA

from cyclescout.families.ciphers.symmetric.block_ciphers import SHORT_BLOCKS, BlockCipher, Direction, openssl_ecb
from cyclescout.families.ciphers.symmetric.declaration import Vector
from cyclescout.families.ciphers.symmetric.extended import instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.unrolling import rolled_and_unrolled, unrolling_option

_SETS = instruction_sets("mulmod")
_OPTIONS = (unrolling_option("idea", "IDEA", "one round"), instructions_option("idea", "IDEA", _SETS))
_DIRECTIONS = (
    Direction("cs_idea_encrypt_key{uses}", "cs_idea_{unrolling}{uses}"),
    Direction("cs_idea_decrypt_key{uses}", "cs_idea_{unrolling}{uses}"),
)

IDEA = BlockCipher(
    name="idea",
    title="IDEA",
    folders=("idea",),
    options=_OPTIONS,
    variants=rolled_and_unrolled(_OPTIONS, _SETS, _DIRECTIONS, lambda uses: 2 * 52, has_secret_lookups=False),
    key_bits=(128,),
    block_bytes=8,
    weakness=f"IDEA is obsolete. {SHORT_BLOCKS}",
    oracle=openssl_ecb(OPENSSL_IDEA),
    vectors=(
        Vector(
            "The designers' vectors, from Crypto++'s ideaval.dat",
            "0000000100020003 0102030405060708 0019324b647d96af f5202d5b9c671b08",
            "11fbed2b01986de5 540e5fea18c2f8b1 9f0a0ab6e10ced78 cf18fd7355e2c5c5",
            key="00010002000300040005000600070008",
        ),
    ),
)

PRIMITIVES = (IDEA,)
