"""RC6."""

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, Direction
from cyclescout.families.ciphers.symmetric.declaration import Vector
from cyclescout.families.ciphers.symmetric.extended import instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.rc6.reference import encryptor
from cyclescout.families.ciphers.symmetric.references import reference_ecb
from cyclescout.families.ciphers.symmetric.unrolling import rolled_and_unrolled, unrolling_option

_SETS = instruction_sets("rolx")
_OPTIONS = (unrolling_option("rc6", "RC6", "four rounds"), instructions_option("rc6", "RC6", _SETS))
_DIRECTIONS = (
    Direction("cs_rc6_key", "cs_rc6_encrypt_{unrolling}{uses}"),
    Direction("cs_rc6_key", "cs_rc6_decrypt_{unrolling}{uses}"),
)
_SOURCE = "The designers' vectors, from Crypto++'s rc6val.dat"
_KEY = "0123456789abcdef0112233445566778 899aabbccddeeff0"
_PLAINTEXT = "02132435465768798a9bacbdcedfe0f1"

RC6 = BlockCipher(
    name="rc6",
    title="RC6",
    folders=("rc6",),
    options=_OPTIONS,
    variants=rolled_and_unrolled(_OPTIONS, _SETS, _DIRECTIONS, lambda uses: 4 * 44, has_secret_lookups=False),
    key_bits=(128, 192, 256),
    block_bytes=16,
    oracle=reference_ecb(encryptor),
    vectors=(
        Vector(_SOURCE, _PLAINTEXT, "524e192f4715c6231f51f6367ea43f18", key=_KEY[:32]),
        Vector(_SOURCE, _PLAINTEXT, "688329d019e505041e52e92af95291d4", key=_KEY),
        Vector(_SOURCE, "00" * 16, "8f5fbd0510d15fa893fa3fda6e857ec2", key="00" * 32),
    ),
)

PRIMITIVES = (RC6,)
