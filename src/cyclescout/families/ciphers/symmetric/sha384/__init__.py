"""SHA-384: SHA-512 from another state, cut short."""

from cyclescout.families.ciphers.symmetric.declaration import Vector
from cyclescout.families.ciphers.symmetric.hashes import TruncatedHash
from cyclescout.families.ciphers.symmetric.sha512 import SHA512

SHA384 = TruncatedHash(
    name="sha384",
    title="SHA-384",
    folders=(*SHA512.folders, "sha384"),
    options=SHA512.options,
    variants=SHA512.variants,
    initial_state="cs_sha384_initial_state",
    words="be64",
    digest_bytes=48,
    whole_digest_bytes=SHA512.digest_bytes,
    block_bytes=SHA512.block_bytes,
    length_bytes=SHA512.length_bytes,
    hashlib_name="sha384",
    vectors=(
        Vector(
            "FIPS 180-2, D.1",
            b"abc".hex(),
            "cb00753f45a35e8bb5a03d699ac65007272c32ab0eded1631a8b605a43ff5bed8086072ba1e7cc2358baeca134c825a7",
        ),
    ),
)

PRIMITIVES = (SHA384,)
