"""MARS."""

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, Direction
from cyclescout.families.ciphers.symmetric.declaration import Vector
from cyclescout.families.ciphers.symmetric.extended import instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.mars.reference import encryptor
from cyclescout.families.ciphers.symmetric.references import reference_ecb
from cyclescout.families.ciphers.symmetric.unrolling import rolled_and_unrolled, unrolling_option

_SETS = instruction_sets("rolx", "sbox")
_OPTIONS = (unrolling_option("mars", "MARS", "four rounds"), instructions_option("mars", "MARS", _SETS))
_DIRECTIONS = (
    Direction("cs_mars_key", "cs_mars_encrypt_{unrolling}{uses}"),
    Direction("cs_mars_key", "cs_mars_decrypt_{unrolling}{uses}"),
)
_SOURCE = "Crypto++'s mars.txt"

MARS = BlockCipher(
    name="mars",
    title="MARS",
    folders=("mars",),
    options=_OPTIONS,
    variants=rolled_and_unrolled(_OPTIONS, _SETS, _DIRECTIONS, lambda uses: 4 * 40, has_secret_lookups=True),
    key_bits=range(128, 449, 32),
    block_bytes=16,
    oracle=reference_ecb(encryptor),
    vectors=(
        Vector(_SOURCE, "00" * 16, "b3e2ad5608ac1b6733a7cb4fdf8f9952", key="80" + "00" * 15),
        Vector(
            _SOURCE,
            "93a953a82c10411dd158860838874d95",
            "4fa0e5f64893131712f01408d233e9f7",
            key="d158860838874d95" + "00" * 16,
        ),
        Vector(_SOURCE, "62e45b4cf3477f1dd65063729d9aba8f", "0f4b897ea014d21fbc20f1054a42f719", key="00" * 32),
    ),
)

PRIMITIVES = (MARS,)
