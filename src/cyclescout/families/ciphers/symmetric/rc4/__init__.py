"""RC4."""

from collections.abc import Iterator
from itertools import product

from cryptography.hazmat.decrepit.ciphers.algorithms import ARC4
from cryptography.hazmat.primitives.ciphers import Cipher

from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.extended import instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.stream_ciphers import StreamCipher, StreamVariant

_STATE = Option(
    "rc4_state",
    "State of RC4",
    "What holds each of the permutation's 256 entries.",
    {"bytes": "A byte (256 bytes)", "words": "A word (1 KB)"},
)
_UNROLLING = Option(
    "rc4_unrolling",
    "Unrolling of RC4",
    "How many bytes one pass of the loop takes.",
    {1: "One byte a pass", 4: "A word a pass"},
)
_SETS = instruction_sets("rolx", "sbox")
_INSTRUCTIONS = instructions_option("rc4", "RC4", _SETS)
_CELL_BYTES = {"bytes": 1, "words": 4}


def _variants() -> Iterator[StreamVariant]:
    for uses, state, step in product(_SETS, _CELL_BYTES, _UNROLLING.labels):
        # SBOX reads words, and ROLX puts the key stream's bytes into one.
        if ("sbox" in uses.needs and state != "words") or ("rolx" in uses.needs and step == 1):
            continue
        yield StreamVariant(
            {_STATE.name: state, _UNROLLING.name: step, _INSTRUCTIONS.name: uses.value},
            f"cs_rc4_{state}_key{uses.only('sbox').suffix}",
            f"cs_rc4_{state}_by_{step}{uses.suffix}",
            context_bytes=8 + 256 * _CELL_BYTES[state] + uses.aligning_bytes,
            has_secret_lookups=True,
            needs=uses.needs,
        )


RC4 = StreamCipher(
    name="rc4",
    title="RC4",
    folders=("rc4",),
    options=(_STATE, _UNROLLING, _INSTRUCTIONS),
    variants=tuple(_variants()),
    key_bits=(40, 56, 64, 80, 128, 192, 256),
    iv_bytes=0,
    most_bytes=0,
    weakness="RC4 is broken: its key stream is biased, and RFC 7465 forbids it in TLS.",
    oracle=lambda key, iv, data: Cipher(ARC4(key), None).encryptor().update(data),
    vectors=(
        Vector("RFC 6229, 40 bits", "00" * 16, "b2396305f03dc027ccc3524a0a1118a8", key="0102030405"),
        Vector("RFC 6229, 128 bits", "00" * 16, "9ac7cc9a609d1ef7b2932899cde41b97", key=bytes(range(1, 17)).hex()),
    ),
)

PRIMITIVES = (RC4,)
