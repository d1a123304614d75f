"""SHA-512, also on two messages at once."""

from itertools import product

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant, jefe

_UNROLLING = Option(
    "sha512_unrolling",
    "Unrolling of SHA-512",
    "How many of the 80 rounds stand in one pass of the loop.",
    {1: "One round a pass", 8: "Eight rounds a pass"},
)
_LANES = Option(
    "sha512_lanes",
    "Messages of SHA-512 at once",
    "Two independent messages share 128-bit registers, or fill each other's stalls.",
    {1: "One message", 2: "Two messages interleaved"},
)

SHA512 = Hash(
    name="sha512",
    title="SHA-512",
    folders=("sha512",),
    options=(_UNROLLING, _LANES),
    variants=tuple(
        HashVariant({_UNROLLING.name: rounds, _LANES.name: lanes}, f"cs_sha512_by_{rounds}_of_{lanes}", lanes)
        for rounds, lanes in product((1, 8), (1, 2))
    ),
    initial_state="cs_sha512_initial_state",
    words="be64",
    digest_bytes=64,
    block_bytes=128,
    length_bytes=16,
    hashlib_name="sha512",
    vectors=(
        Vector(
            "FIPS 180-2, C.1",
            b"abc".hex(),
            "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a"
            "2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
        ),
        jefe(
            "RFC 4231",
            "164b7a7bfcf819e2e395fbe73b56e0a387bd64222e831fd610270cd7ea250554"
            "9758bf75c05a994a6d034f65f8f0e6fdcaeab1a34d4a6b4b636e070a38bce737",
        ),
    ),
)

PRIMITIVES = (SHA512,)
