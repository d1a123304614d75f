"""MD5, also over parallel messages."""

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant, jefe

_UNROLLING = Option(
    "md5_unrolling",
    "Unrolling of MD5",
    "How many of the 64 steps stand in one pass of a loop.",
    {1: "One step a pass", 64: "All 64 steps"},
)
_LANES = Option(
    "md5_lanes",
    "Messages of MD5 at once",
    "Independent messages share vector registers, or fill each other's stalls.",
    {1: "One message", 2: "Two messages at once", 4: "Four messages at once"},
)

MD5 = Hash(
    name="md5",
    title="MD5",
    folders=("md5",),
    options=(_UNROLLING, _LANES),
    variants=tuple(
        HashVariant({_UNROLLING.name: steps, _LANES.name: lanes}, f"cs_md5_by_{steps}_of_{lanes}", lanes)
        for steps, lanes in ((1, 1), (64, 1), (64, 2), (64, 4))
    ),
    conventional={_UNROLLING.name: 64},
    weakness="MD5 is broken: collisions take seconds to find.",
    initial_state="cs_md5_initial_state",
    words="le32",
    digest_bytes=16,
    block_bytes=64,
    hashlib_name="md5",
    vectors=(
        Vector("RFC 1321, A.5", b"abc".hex(), "900150983cd24fb0d6963f7d28e17f72"),
        Vector("RFC 1321, A.5", (b"1234567890" * 8).hex(), "57edf4a22be3c955ac49da2e2107b67a"),
        jefe("RFC 2202", "750c783e6ab0b503eaa86e310a5db738"),
    ),
)

PRIMITIVES = (MD5,)
