"""ChaCha20-Poly1305."""

from random import Random

from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from cyclescout.families.ciphers.symmetric.aeads import TAG_BYTES, Aead, Authenticator, paired
from cyclescout.families.ciphers.symmetric.chacha20 import CHACHA20
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.native.calls import Buffer, Call, Constant, Run

_CONTEXT_BYTES = 36
_LIMBS = Option(
    "poly1305_limbs",
    "Limbs of Poly1305",
    "Narrow limbs need more products, and wide ones more carries.",
    {26: "Poly1305 in limbs of 26 bits", 32: "Poly1305 in limbs of 32 bits"},
)


def _finishing(random: Random) -> Run:
    context = Constant(random.randbytes(16).ljust(_CONTEXT_BYTES, b"\0"))
    return Run(Call("cs_poly1305_finish", (context, Buffer(TAG_BYTES), Constant(random.randbytes(TAG_BYTES)))))


CHACHA20_POLY1305 = Aead(
    name="chacha20-poly1305",
    title="ChaCha20-Poly1305",
    folders=(*CHACHA20.folders, "poly1305"),
    options=(*CHACHA20.options, _LIMBS),
    variants=paired(
        CHACHA20.variants,
        [
            Authenticator({_LIMBS.name: bits}, "cs_poly1305_set_key", f"cs_poly1305_limbs{bits}", _CONTEXT_BYTES)
            for bits in _LIMBS.labels
        ],
    ),
    key_bits=CHACHA20.key_bits,
    default_key_bits=256,
    cipher=CHACHA20,
    routines="cs_chacha20_poly1305",
    most_bytes=64 * (2**32 - 1),
    inner_routines={"cs_poly1305_finish": _finishing},
    oracle=ChaCha20Poly1305,
    vectors=(
        Vector(
            "RFC 8439, 2.8.2",
            b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
            b"sunscreen would be it.".hex(),
            "d31a8d34648e60db7b86afbc53ef7ec2a4aded51296e08fea9e2b5a736ee62d63dbea45e8ca9671282fafb69da92728b"
            "1a71de0a9e060b2905d6a5b67ecd3b3692ddbd7f2d778b8c9803aee328091b58fab324e4fad675945585808b4831d7bc"
            "3ff4def08e4b7a9de576d26586cec64b6116 1ae10b594f09e26a7e902ecbd0600691",
            key=bytes(range(0x80, 0xA0)).hex(),
            iv="070000004041424344454647",
            associated="50515253c0c1c2c3c4c5c6c7",
        ),
    ),
)

PRIMITIVES = (CHACHA20_POLY1305,)
