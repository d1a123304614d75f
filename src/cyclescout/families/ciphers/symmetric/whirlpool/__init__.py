"""Whirlpool."""

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant
from cyclescout.families.ciphers.symmetric.whirlpool.reference import digest

_LAYOUT = Option(
    "whirlpool_layout",
    "Tables of Whirlpool",
    "How much of a round is looked up.",
    {
        "sbox": "The S-box only (256 bytes)",
        "one-table": "One table, rotated (2 KB)",
        "four-tables": "Four tables, with halves swapped (8 KB)",
        "eight-tables": "Eight tables (16 KB)",
    },
)
_UNROLLING = Option(
    "whirlpool_unrolling",
    "Unrolling of Whirlpool",
    "Whether the eight rows of a round are a loop.",
    {"rolled": "A loop of rows", "unrolled": "Eight rows written out"},
)
_SOURCE = "The designers' vectors, from Crypto++'s whrlpool.txt"

WHIRLPOOL = Hash(
    name="whirlpool",
    title="Whirlpool",
    folders=("whirlpool",),
    options=(_LAYOUT, _UNROLLING),
    variants=tuple(
        HashVariant(
            {_LAYOUT.name: layout, _UNROLLING.name: unrolling},
            f"cs_whirlpool_{layout}_{unrolling}".replace("-", "_"),
            has_secret_lookups=True,
        )
        for layout in _LAYOUT.labels
        for unrolling in _UNROLLING.labels
    ),
    conventional={_LAYOUT.name: "eight-tables", _UNROLLING.name: "unrolled"},
    initial_state="cs_whirlpool_initial_state",
    words="be64",
    digest_bytes=64,
    block_bytes=64,
    length_bytes=32,
    reference=digest,
    vectors=(
        Vector(
            _SOURCE,
            b"abc".hex(),
            "4e2448a4c6f486bb16b6562c73b4020bf3043e3a731bce721ae1b303d97e6d4c"
            "7181eebdb6c57e277d0e34957114cbd6c797fc9d95d8b582d225292076d4eef5",
        ),
        Vector(
            _SOURCE,
            b"abcdefghijklmnopqrstuvwxyz".hex(),
            "f1d754662636ffe92c82ebb9212a484a8d38631ead4238f5442ee13b8054e41b"
            "08bf2a9251c30b6a0b8aae86177ab4a6f68f673e7207865d5d9819a3dba4eb3b",
        ),
    ),
)

PRIMITIVES = (WHIRLPOOL,)
