"""How to call each routine, so that a meter can time it. Low ranks keep the calls short."""

from functools import partial
from hashlib import sha3_256
from itertools import product
from random import Random

from cyclescout.families.lattices.keccak import SPONGE_BYTES, keccak_recipes
from cyclescout.families.lattices.kem.parameters import PACKED_BYTES, KemSet
from cyclescout.families.lattices.kem.tables import SLACK, SLICE, program_table, workspace_bytes
from cyclescout.families.lattices.operands import KECCAK_FORM, Arguments, constant, sampling, words
from cyclescout.families.lattices.polynomials import COEFFICIENTS, SEED_BYTES
from cyclescout.families.lattices.variants import DSP, Variant
from cyclescout.macromodels.recipe import Recipe, Recipes, steady, varied
from cyclescout.native.calls import Argument, Buffer, Constant, Record, Run, Symbol

_POLYNOMIAL_BYTES = 2 * COEFFICIENTS
_MATRICES = ("rows", "streamed", "least")


def recipes(capabilities: frozenset[str]) -> Recipes:
    portable = (f"{name}{layers}" for name, layers in product(("montgomery", "barrett", "plantard"), range(1, 5)))
    transforms = product(("forward", "inverse"), (*portable, DSP))
    dots = product(range(1, 5), ("", f"_{DSP}"))
    reading = steady(lambda random: (_polynomial(random), words(random, PACKED_BYTES)))
    return {
        **keccak_recipes(capabilities),
        **{"cs_kem_{}_{}".format(*parts): steady(lambda random: (_polynomial(random),)) for parts in transforms},
        **{f"cs_kem_dot{width}{kind}": varied(partial(_dot, width)) for width, kind in dots},
        **{f"cs_kem_compress{bits}": steady(_compress) for bits in (4, 5, 10, 11)},
        **{f"cs_kem_decompress{bits}": reading for bits in (4, 5, 10, 11)},
        **{f"cs_kem_noise{eta}": steady(_noise) for eta in (2, 3)},
        **{f"cs_kem_recall_{form}": steady(_recall) for form in ("key", "noise", "ciphertext")},
        "cs_kem_add_noise": reading,
        "cs_kem_add_message": reading,
        "cs_kem_read_message": steady(lambda random: (*_compress(random), _polynomial(random))),
        "cs_kem_pack": steady(lambda random: (*_compress(random), 1)),
        "cs_kem_unpack": varied(_unpack),
        "cs_kem_is_reduced": steady(lambda random: (constant(random, PACKED_BYTES),)),
        "cs_kem_uniform": Recipe(_uniform),
        "cs_kem_product_by_row": varied(partial(_product, ("rows",))),
        "cs_kem_product_by_slice": varied(partial(_product, ("streamed", "least"))),
        "cs_kem_hash_key": steady(_hash_key),
        "cs_kem_derive": varied(_derive),
        "cs_kem_generate": steady(_generate),
        "cs_kem_encrypt": varied(_encrypt),
        "cs_kem_decrypt": varied(_decrypt),
        "cs_kem_encapsulate": steady(_encapsulate),
        "cs_kem_decapsulate": steady(_decapsulate),
        "cs_kem_decapsulate_checked": steady(_decapsulate),
    }


def _polynomial(random: Random, count: int = 1) -> Buffer:
    return words(random, _POLYNOMIAL_BYTES * count, 12)


def _program(
    random: Random, matrices: tuple[str, ...] = _MATRICES, most_rank: int = 3
) -> tuple[KemSet, Record, Buffer]:
    """With its table and its workspace."""
    scheme = KemSet(random.randint(1, most_rank), 2, 10, 4)
    variant = Variant(KECCAK_FORM, "plantard", 3, random.choice(matrices))
    workspace = Buffer(workspace_bytes(scheme, "decapsulate", variant))
    return scheme, program_table(scheme, "decapsulate", variant), workspace


def _dot(width: int, random: Random) -> Arguments:
    return _polynomial(random), _polynomial(random, width), _polynomial(random, width), 0, SLICE * random.randint(1, 4)


def _compress(random: Random) -> Arguments:
    return Buffer(PACKED_BYTES), _polynomial(random)


def _noise(random: Random) -> Arguments:
    return Buffer(_POLYNOMIAL_BYTES), words(random, 192), 1


def _unpack(random: Random) -> Arguments:
    return Buffer(_POLYNOMIAL_BYTES), constant(random, PACKED_BYTES), SLICE * random.randint(1, 4)


def _uniform(routine: str, random: Random) -> Run:
    entry, wanted = Buffer(_POLYNOMIAL_BYTES + 2 * SLACK), random.choice((SLICE, COEFFICIENTS))
    return sampling(routine, random, 168, entry, random.randrange(SLACK), wanted)


def _recall(random: Random) -> Arguments:
    return _program(random)[1], Buffer(_POLYNOMIAL_BYTES), words(random, PACKED_BYTES), 0


def _product(matrices: tuple[str, ...], random: Random) -> Arguments:
    scheme, table, workspace = _program(random, matrices)
    given = constant(random, scheme.vector_bytes)
    operands: dict[str, Argument] = {
        "row": given,
        "indices": 0,
        "step": random.randrange(2),
        "recall": Symbol("cs_kem_recall_key") if table.fields["recall"] else None,
        "kept": given,
    }
    return table, workspace, Record("cs_kem_operands", operands)


def _hash_key(random: Random) -> Arguments:
    scheme, table, _ = _program(random)
    return table, Buffer(SEED_BYTES), constant(random, scheme.public_bytes), Buffer(SPONGE_BYTES)


def _derive(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, _MATRICES[:2])
    return table, Buffer(scheme.private_bytes), workspace


def _generate(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, _MATRICES[:2], 1)
    return table, Buffer(scheme.private_bytes), constant(random, 2 * SEED_BYTES), workspace


def _encrypt(random: Random) -> Arguments:
    scheme, table, workspace = _program(random)
    ciphertext = Buffer(scheme.ciphertext_bytes)
    written, compared = random.choice(((ciphertext, None), (None, ciphertext)))
    return table, written, compared, constant(random, scheme.public_bytes), workspace


def _decrypt(random: Random) -> Arguments:
    scheme, table, workspace = _program(random)
    return table, constant(random, scheme.vector_bytes), constant(random, scheme.ciphertext_bytes), workspace


def _encapsulate(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, most_rank=1)
    key = Buffer(scheme.public_bytes)
    return table, Buffer(scheme.ciphertext_bytes), Buffer(SEED_BYTES), key, constant(random, SEED_BYTES), workspace


def _decapsulate(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, most_rank=1)
    vectors = random.randbytes(scheme.vector_bytes + scheme.public_bytes)
    key = Constant(vectors + sha3_256(vectors[scheme.vector_bytes :]).digest() + bytes(SEED_BYTES))
    return table, Buffer(SEED_BYTES), key, constant(random, scheme.ciphertext_bytes), workspace
