"""SHA-256."""

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.hashes import Hash, HashVariant, jefe

_UNROLLING = Option(
    "sha256_unrolling",
    "Unrolling of SHA-256",
    "How many of the 64 rounds stand in one pass of the loop.",
    {1: "One round a pass", 16: "16 rounds a pass", 64: "All 64 rounds"},
)

SHA256 = Hash(
    name="sha256",
    title="SHA-256",
    folders=("sha256",),
    options=(_UNROLLING,),
    variants=tuple(HashVariant({_UNROLLING.name: rounds}, f"cs_sha256_by_{rounds}") for rounds in _UNROLLING.labels),
    initial_state="cs_sha256_initial_state",
    words="be32",
    digest_bytes=32,
    block_bytes=64,
    hashlib_name="sha256",
    vectors=(
        Vector(
            "FIPS 180-2, B.1",
            input=b"abc".hex(),
            output="ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        ),
        Vector(
            "FIPS 180-2, B.2",
            input=b"abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq".hex(),
            output="248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
        ),
        jefe("RFC 4231", "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"),
    ),
)

PRIMITIVES = (SHA256,)
