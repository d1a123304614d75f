"""AES-GCM."""

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from cyclescout.families.ciphers.symmetric.aeads import Aead, Authenticator, paired
from cyclescout.families.ciphers.symmetric.aes import AES
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector

_GHASH = Option(
    "ghash",
    "GHASH",
    "How GCM multiplies in its field.",
    {
        "bitwise": "GHASH bit by bit, with masks",
        "multiply": "GHASH by integer multiplication",
        "table4": "GHASH with a table for 4 bits (256 bytes a key)",
        "table8": "GHASH with a table for 8 bits (4 KB a key)",
    },
)


def _ghash(method: str) -> Authenticator:
    entries = {"table4": 16, "table8": 256}.get(method, 1)
    set_key = f"cs_ghash_{method if entries > 1 else 'plain'}_key"
    return Authenticator(
        {_GHASH.name: method}, set_key, f"cs_ghash_{method}", 16 + 16 * entries, has_secret_lookups=entries > 1
    )


AES_GCM = Aead(
    name="aes-gcm",
    title="AES-GCM",
    folders=(*AES.folders, "gcm"),
    options=(*AES.options, _GHASH),
    variants=paired(AES.variants, [_ghash(str(method)) for method in _GHASH.labels]),
    conventional={**AES.conventional, _GHASH.name: "table4"},
    key_bits=AES.key_bits,
    cipher=AES,
    routines="cs_gcm",
    most_bytes=16 * (2**32 - 2),
    oracle=AESGCM,
    vectors=(
        Vector(
            "McGrew and Viega, test case 2",
            bytes(16).hex(),
            "0388dace60b6a392f328c2b971b2fe78 ab6e47d42cec13bdf53a67b21257bddf",
            key=bytes(16).hex(),
            iv=bytes(12).hex(),
        ),
        Vector(
            "McGrew and Viega, test case 4",
            "d9313225f88406e5a55909c5aff5269a86a7a9531534f7da2e4c303d8a318a72"
            "1c3c0c95956809532fcf0e2449a6b525b16aedf5aa0de657ba637b39",
            "42831ec2217774244b7221b784d0d49ce3aa212f2c02a4e035c17e2329aca12e"
            "21d514b25466931c7d8f6a5aac84aa051ba30b396a0aac973d58e091 5bc94fbc3221a5db94fae95ae7121a47",
            key="feffe9928665731c6d6a8f9467308308",
            iv="cafebabefacedbaddecaf888",
            associated="feedfacedeadbeeffeedfacedeadbeefabaddad2",
        ),
    ),
)

PRIMITIVES = (AES_GCM,)
