"""SNOW 2.0."""

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.snow2.reference import encrypt
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher, StreamVariant

_LAYOUT = Option(
    "snow2_layout",
    "Tables of SNOW 2.0",
    "How much of the substitution, and of the products with alpha, is looked up.",
    {
        "sbox": "The S-box, and alpha by nibbles (512 bytes)",
        "one-table": "One table, rotated, and alpha by bytes (3 KB)",
        "four-tables": "Four tables, and alpha by bytes (6 KB)",
        "turned": "The same, with a rotation for alpha's shift (6 KB)",
    },
)
_UNROLLING = Option(
    "snow2_unrolling",
    "Unrolling of SNOW 2.0",
    "With 16 clocks a pass, the shift register needs no index.",
    {1: "One clock a pass", 16: "16 clocks a pass"},
)
_SOURCE = "Ekdahl and Johansson's appendix"
_IV = "00000004 00000003 00000002 00000001"


def _variant(layout: str, clocks: int) -> StreamVariant:
    name = f"cs_snow2_{layout.replace('-', '_')}"
    routines = f"{name}_key", f"{name}_by_{clocks}"
    return StreamVariant({_LAYOUT.name: layout, _UNROLLING.name: clocks}, *routines, 4 * 18, has_secret_lookups=True)


SNOW2 = StreamCipher(
    name="snow2",
    title="SNOW 2.0",
    folders=("snow2",),
    options=(_LAYOUT, _UNROLLING),
    variants=tuple(_variant(str(layout), int(clocks)) for layout in _LAYOUT.labels for clocks in _UNROLLING.labels),
    conventional={_LAYOUT.name: "four-tables"},
    key_bits=(128, 256),
    iv_bytes=16,
    most_bytes=4 << 50,
    oracle=encrypt,
    vectors=(
        Vector(_SOURCE, "00" * 20, "8d590ae9 a74a7d05 6dc9ca74 b72d1a45 99b0a083", "80" + "00" * 15, "00" * 16),
        Vector(_SOURCE, "00" * 20, "c355385d b31d6cbd f774af53 66c2e877 4deadac7", "aa" * 16, _IV),
        Vector(_SOURCE, "00" * 20, "7861080d 5755e90b 736f1091 6ed519b1 2c1a3a42", "80" + "00" * 31, _IV),
        Vector(_SOURCE, "00" * 20, "d9cc22fd 861492d0 ae6f43fb 0f072012 078c5aee", "aa" * 32, "00" * 16),
    ),
)

PRIMITIVES = (SNOW2,)
