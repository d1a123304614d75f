"""FOX128, also named IDEA NXT."""

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant, Direction
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.fox128.reference import encryptor
from cyclescout.families.ciphers.symmetric.references import reference_ecb

_LAYOUT = Option(
    "fox128_layout",
    "Tables of FOX128",
    "How much of the round function is looked up.",
    {
        "sbox": "The S-box only (256 bytes)",
        "one-table": "One column of the matrix, turned (2 KB)",
        "seven-tables": "Seven columns (14 KB)",
        "twelve-tables": "Eight columns, and four tables for the second S-boxes (20 KB)",
    },
)
_BLOCKS = Option(
    "fox128_blocks",
    "Blocks of FOX128 at once",
    "A second block gives the core work while the first waits for its tables.",
    {1: "One", 2: "Two, interleaved"},
)
_KEY = "00112233445566778899aabbccddeeffffeeddccbbaa99887766554433221100"
_CIPHERTEXTS = {
    64: "1eecbc7deb66e7dae1a7876d90c0b239",
    128: "849e0f0682f50cd588ae073006a10bee",
    192: "5934214ecba2d5fd58c261b28261b1bc",
    256: "45ccb1030f67b768247f530266bc4996",
}


def _variant(layout: str, blocks: int) -> BlockVariant:
    name = f"cs_fox128_{layout.replace('-', '_')}"
    return BlockVariant(
        {_LAYOUT.name: layout, _BLOCKS.name: blocks},
        encrypt=Direction(f"{name}_key", f"{name}_encrypt_{blocks}"),
        decrypt=Direction(f"{name}_key", f"{name}_decrypt_{blocks}"),
        context_bytes=lambda key_bytes: 16 * 16,
        lanes=blocks,
        has_secret_lookups=True,
    )


FOX128 = BlockCipher(
    name="fox128",
    title="FOX128",
    folders=("fox128",),
    options=(_LAYOUT, _BLOCKS),
    variants=tuple(_variant(str(layout), int(blocks)) for layout in _LAYOUT.labels for blocks in _BLOCKS.labels),
    conventional={_LAYOUT.name: "twelve-tables"},
    key_bits=range(8, 257, 8),
    default_key_bits=256,
    block_bytes=16,
    oracle=reference_ecb(encryptor),
    vectors=tuple(
        Vector("Olivier Gay's IDEA NXT vectors", "0123456789abcdeffedcba9876543210", ciphertext, key=_KEY[: bits // 4])
        for bits, ciphertext in _CIPHERTEXTS.items()
    ),
)

PRIMITIVES = (FOX128,)
