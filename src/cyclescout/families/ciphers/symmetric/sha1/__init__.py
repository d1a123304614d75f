"""SHA-1."""

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant, jefe

_UNROLLING = Option(
    "sha1_unrolling",
    "Unrolling of SHA-1",
    "How many of the 80 rounds stand in one pass of a loop.",
    {1: "One round a pass", 80: "All 80 rounds"},
)

SHA1 = Hash(
    name="sha1",
    title="SHA-1",
    folders=("sha1",),
    options=(_UNROLLING,),
    variants=tuple(HashVariant({_UNROLLING.name: rounds}, f"cs_sha1_by_{rounds}") for rounds in _UNROLLING.labels),
    weakness="SHA-1 is obsolete: collisions have been found.",
    initial_state="cs_sha1_initial_state",
    words="be32",
    digest_bytes=20,
    block_bytes=64,
    hashlib_name="sha1",
    vectors=(
        Vector("FIPS 180-2, A.1", b"abc".hex(), "a9993e364706816aba3e25717850c26c9cd0d89d"),
        jefe("RFC 2202", "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"),
    ),
)

PRIMITIVES = (SHA1,)
