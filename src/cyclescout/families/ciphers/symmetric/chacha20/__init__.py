"""ChaCha20."""

from cryptography.hazmat.primitives.ciphers import Cipher
from cryptography.hazmat.primitives.ciphers.algorithms import ChaCha20

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher, StreamVariant

_UNROLLING = Option(
    "chacha20_unrolling",
    "Unrolling of ChaCha20",
    "How many of the 20 rounds stand in one pass of the loop.",
    {2: "Two rounds a pass", 20: "All 20 rounds"},
)


def _openssl(key: bytes, iv: bytes, data: bytes) -> bytes:
    return Cipher(ChaCha20(key, bytes(4) + iv), None).encryptor().update(data)


CHACHA20 = StreamCipher(
    name="chacha20",
    title="ChaCha20",
    folders=("chacha20",),
    options=(_UNROLLING,),
    variants=tuple(
        StreamVariant({_UNROLLING.name: rounds}, "cs_chacha20_set_key", f"cs_chacha20_by_{rounds}", 48)
        for rounds in _UNROLLING.labels
    ),
    key_bits=(256,),
    default_key_bits=256,
    iv_bytes=12,
    most_bytes=64 << 32,
    oracle=_openssl,
    vectors=(
        Vector(
            "RFC 8439, A.2, test vector 1",
            bytes(64).hex(),
            "76b8e0ada0f13d90405d6ae55386bd28bdd219b8a08ded1aa836efcc8b770dc7"
            "da41597c5157488d7724e03fb8d84a376a43b8f41518a11cc387b669b2ee6586",
            key=bytes(32).hex(),
            iv=bytes(12).hex(),
        ),
    ),
)

PRIMITIVES = (CHACHA20,)
