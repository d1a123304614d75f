"""Serpent."""

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant, Direction
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector, vector_needs
from cyclescout.families.ciphers.symmetric.references import reference_ecb
from cyclescout.families.ciphers.symmetric.serpent.reference import encryptor
from cyclescout.families.ciphers.symmetric.unrolling import unrolling_option

_BLOCKS = Option(
    "serpent_blocks",
    "Blocks of Serpent at once",
    "Each block takes one 32-bit lane of a register, or registers of its own.",
    {1: "One", 2: "Two, interleaved", 4: "Four, in 128-bit vectors", 8: "Eight, in 256-bit vectors"},
)
_UNROLLING = unrolling_option("serpent", "Serpent", "eight rounds")
_SOURCE = "Crypto++'s serpentv.dat"
_KEY = "00112233445566778899aabbccddeeffffeeddccbbaa99887766554433221100"
_PLAINTEXT = "1032547698badcfeefcdab8967452301"


def _variant(blocks: int, unrolling: str) -> BlockVariant:
    return BlockVariant(
        {_BLOCKS.name: blocks, _UNROLLING.name: unrolling},
        encrypt=Direction("cs_serpent_key", f"cs_serpent_encrypt_{blocks}_{unrolling}"),
        decrypt=Direction("cs_serpent_key", f"cs_serpent_decrypt_{blocks}_{unrolling}"),
        context_bytes=lambda key_bytes: 33 * 16,
        lanes=blocks,
        needs=vector_needs(32 * blocks),
    )


SERPENT = BlockCipher(
    name="serpent",
    title="Serpent",
    folders=("serpent",),
    options=(_BLOCKS, _UNROLLING),
    variants=(*(_variant(int(blocks), "rolled") for blocks in _BLOCKS.labels), _variant(1, "unrolled")),
    key_bits=(128, 192, 256),
    block_bytes=16,
    oracle=reference_ecb(encryptor),
    vectors=(
        Vector(_SOURCE, "00" * 16, "264e5481eff42a4606abda06c0bfda3d", key="80" + "00" * 15),
        Vector(_SOURCE, _PLAINTEXT, "da860842b720802bf404a4c71034879a", key=_KEY[16:]),
        Vector(_SOURCE, _PLAINTEXT, "93df9a3cafe387bd999eebe393a17fca", key=_KEY),
    ),
)

PRIMITIVES = (SERPENT,)
