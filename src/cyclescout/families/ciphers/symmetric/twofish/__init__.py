"""Twofish."""

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant, Direction
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.extended import Instructions, instruction_sets, instructions_option
from cyclescout.families.ciphers.symmetric.references import reference_ecb
from cyclescout.families.ciphers.symmetric.twofish.reference import encryptor
from cyclescout.families.ciphers.symmetric.unrolling import unrolling_option

_KEYING = Option(
    "twofish_keying",
    "Keying of Twofish",
    "How much of the key's S-boxes is worked out at set-up, and kept in RAM.",
    {
        "zero": "Nothing",
        "minimal": "All but their last layer (1 KB)",
        "partial": "The S-boxes (1 KB)",
        "full": "The S-boxes with the MDS matrix (4 KB)",
    },
)
_UNROLLING = unrolling_option("twofish", "Twofish", "two rounds")
_SETS = instruction_sets("rolx", "sbox")
_INSTRUCTIONS = instructions_option("twofish", "Twofish", _SETS)
_TABLE_BYTES = {"zero": 0, "minimal": 1024, "partial": 1024, "full": 4096}
_SOURCE = "The designers' vectors, from Crypto++'s twofishv.dat"


def _variant(keying: str, unrolling: str, uses: Instructions = _SETS[0]) -> BlockVariant:
    set_key, name = f"cs_twofish_key_{keying}{uses.only('sbox').suffix}", f"{keying}_{unrolling}{uses.suffix}"
    return BlockVariant(
        {_KEYING.name: keying, _UNROLLING.name: unrolling, _INSTRUCTIONS.name: uses.value},
        encrypt=Direction(set_key, f"cs_twofish_encrypt_{name}"),
        decrypt=Direction(set_key, f"cs_twofish_decrypt_{name}"),
        context_bytes=lambda key_bytes: 180 + _TABLE_BYTES[keying] + uses.aligning_bytes,
        has_secret_lookups=True,
        needs=uses.needs,
    )


TWOFISH = BlockCipher(
    name="twofish",
    title="Twofish",
    folders=("twofish",),
    options=(_KEYING, _UNROLLING, _INSTRUCTIONS),
    variants=(
        *(_variant(keying, "rolled") for keying in _TABLE_BYTES),
        *(_variant(keying, "unrolled") for keying in ("partial", "full")),
        *(_variant("full", str(unrolling), uses) for uses in _SETS[1:] for unrolling in _UNROLLING.labels),
    ),
    conventional={_KEYING.name: "full"},
    key_bits=(128, 192, 256),
    block_bytes=16,
    oracle=reference_ecb(encryptor),
    vectors=(
        Vector(
            _SOURCE,
            "d491db16e7b1c39e86cb086b789f5419",
            "019f9809de1711858faac3a3ba20fbc3",
            key="9f589f5cf6122c32b6bfec2f2ae8c35a",
        ),
        Vector(_SOURCE, "00" * 16, "efa71f788965bd4453f860178fc19101", key="00" * 24),
        Vector(_SOURCE, "00" * 16, "57ff739d4dc92c1bd7fc01700cc8216f", key="00" * 32),
    ),
)

PRIMITIVES = (TWOFISH,)
