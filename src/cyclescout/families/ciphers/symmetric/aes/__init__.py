"""AES."""

from itertools import product

from cryptography.hazmat.primitives.ciphers.algorithms import AES as OPENSSL_AES

from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher, BlockVariant, Direction, openssl_ecb
from cyclescout.families.ciphers.symmetric.declaration import Option, Vector
from cyclescout.families.ciphers.symmetric.extended import Instructions, instruction_sets, instructions_option

_LAYOUT = Option(
    "aes_layout",
    "Tables of AES",
    "How much of a round is looked up.",
    {
        "sbox": "The S-box only (256 bytes)",
        "one-table": "One table, rotated (1 KB)",
        "thumb2": "One table, with rounds in Thumb-2 assembly (1 KB)",
        "four-tables": "Four tables (4 KB)",
        "eight-tables": "Four more for the last round (8 KB)",
        "bitsliced": "No tables: two blocks bitsliced",
    },
)
_UNROLLING = Option(
    "aes_unrolling",
    "Unrolling of AES",
    "Whether the rounds are a loop, or ten are written out; of the bitsliced ones, their four ways to mix.",
    {"rolled": "A loop of rounds", "unrolled": "Rounds written out"},
)
_SETS = instruction_sets("rolx", "sbox")
_INSTRUCTIONS = instructions_option("aes", "AES", _SETS)
_USABLE = {"one-table": {"rolx", "sbox"}, "four-tables": {"sbox"}, "eight-tables": {"sbox"}}


def _round_keys(key_bytes: int) -> int:
    return key_bytes // 4 + 7


def _variant(layout: str, unrolling: str, uses: Instructions) -> BlockVariant:
    name = f"{layout.replace('-', '_')}_{unrolling}{uses.suffix}"
    parameters = {_LAYOUT.name: layout, _UNROLLING.name: unrolling, _INSTRUCTIONS.name: uses.value}
    if layout == "bitsliced":
        return BlockVariant(
            parameters,
            encrypt=Direction("cs_aes_bitsliced_key", f"cs_aes_encrypt_{name}"),
            decrypt=Direction("cs_aes_bitsliced_key", f"cs_aes_decrypt_{name}"),
            context_bytes=lambda key_bytes: 4 + 32 * _round_keys(key_bytes),
            lanes=2,
            serves_one_stream=True,
        )
    return BlockVariant(
        parameters,
        encrypt=Direction("cs_aes_encrypt_key", f"cs_aes_encrypt_{name}"),
        decrypt=Direction("cs_aes_decrypt_key", f"cs_aes_decrypt_{name}"),
        context_bytes=lambda key_bytes: 4 + 16 * _round_keys(key_bytes),
        has_secret_lookups=True,
        needs=uses.needs | {layout} & {"thumb2"},
    )


_PLAINTEXT = "00112233445566778899aabbccddeeff"
_MODES_KEY = "2b7e151628aed2a6abf7158809cf4f3c"
_MODES_PLAINTEXT = "6bc1bee22e409f96e93d7e117393172a ae2d8a571e03ac9c9eb76fac45af8e51"

AES = BlockCipher(
    name="aes",
    title="AES",
    folders=("aes",),
    options=(_LAYOUT, _UNROLLING, _INSTRUCTIONS),
    variants=tuple(
        _variant(str(layout), str(unrolling), uses)
        for uses, layout, unrolling in product(_SETS, _LAYOUT.labels, _UNROLLING.labels)
        if uses.needs <= _USABLE.get(str(layout), set())
    ),
    conventional={_LAYOUT.name: "four-tables"},
    key_bits=(128, 192, 256),
    block_bytes=16,
    oracle=openssl_ecb(OPENSSL_AES),
    vectors=(
        Vector("FIPS 197, C.1", _PLAINTEXT, "69c4e0d86a7b0430d8cdb78070b4c55a", key=bytes(range(16)).hex()),
        Vector("FIPS 197, C.2", _PLAINTEXT, "dda97ca4864cdfe06eaf70a0ec0d7191", key=bytes(range(24)).hex()),
        Vector("FIPS 197, C.3", _PLAINTEXT, "8ea2b7ca516745bfeafc49904b496089", key=bytes(range(32)).hex()),
        Vector(
            "NIST SP 800-38A, F.2.1",
            _MODES_PLAINTEXT,
            "7649abac8119b246cee98e9b12e9197d 5086cb9b507219ee95db113a917678b2",
            key=_MODES_KEY,
            iv=bytes(range(16)).hex(),
            mode="cbc",
        ),
        Vector(
            "NIST SP 800-38A, F.5.1",
            _MODES_PLAINTEXT,
            "874d6191b620e3261bef6864990db6ce 9806f66b7970fdff8617187bb9fffdff",
            key=_MODES_KEY,
            iv=bytes(range(0xF0, 0x100)).hex(),
            mode="ctr",
        ),
    ),
)

PRIMITIVES = (AES,)
