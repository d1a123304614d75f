"""How to call each routine, so that a meter can time it. Small matrices keep the calls short."""

from dataclasses import replace
from functools import partial
from itertools import product
from random import Random
from struct import pack

from cyclescout.families.lattices.dsa.parameters import DSA_SETS, DsaSet
from cyclescout.families.lattices.dsa.tables import (
    CHALLENGE_BYTES,
    DOT_WIDTHS,
    NARROW_BYTES,
    POLYNOMIAL_BYTES,
    ROW_FORMS,
    SAMPLER_BYTES,
    SIGNER_BYTES,
    SLACK,
    SLICE,
    Operation,
    message_record,
    program_table,
    workspace_bytes,
)
from cyclescout.families.lattices.keccak import SPONGE_BYTES, keccak_recipes
from cyclescout.families.lattices.operands import (
    KECCAK_FORM,
    KECCAK_TABLE,
    Arguments,
    constant,
    sampling,
    words,
)
from cyclescout.families.lattices.polynomials import COEFFICIENTS, SEED_BYTES
from cyclescout.families.lattices.variants import DSP, Variant
from cyclescout.macromodels.recipe import Recipe, Recipes, steady, varied
from cyclescout.native.calls import Buffer, Constant, Record, Run

_LONGEST_PACKED_BYTES = 640
_MOST_TERMS = 60
_SIGNERS = ("stored", "streamed")


def recipes(capabilities: frozenset[str]) -> Recipes:
    portable = product(("montgomery", "barrett", "plantard", "short"), range(1, 4))
    transforms = product(("forward", "inverse"), (*(f"{name}{layers}" for name, layers in portable), DSP))
    widths = {"multiply": 1} | {f"dot{width}": width for width in DOT_WIDTHS}
    pointwise = product(widths.items(), ("long", "short", DSP))
    unpacking = steady(lambda random: (Buffer(POLYNOMIAL_BYTES), _packed(random)))
    checking = steady(lambda random: (_polynomial(random), _polynomial(random), 1000))
    own = {
        **{"{}_{}".format(*parts): steady(lambda random: (_polynomial(random),)) for parts in transforms},
        **{f"{name}_{kind}": varied(partial(_pointwise, width)) for (name, width), kind in pointwise},
        **{f"unpack_{kind}": unpacking for kind in ("t0", "t1", "mask18", "mask20")},
        **{f"add_to_mask{bits}": steady(lambda random: (*_writing(random), 78)) for bits in (18, 20)},
        **{f"decompose{bits}": steady(_writing) for bits in (4, 6)},
        **{f"use_hints{bits}": varied(_use_hints) for bits in (4, 6)},
        **{f"commit_{matrix}": varied(partial(_commit, matrix)) for matrix in _SIGNERS},
        **{f"row_{name}": varied(partial(_row, matrix)) for matrix, name in ROW_FORMS.items()},
        "is_below": steady(lambda random: (_polynomial(random), 1000)),
        "lower": checking,
        "make_hints": checking,
        "narrow_all": steady(lambda random: (Buffer(NARROW_BYTES), _polynomial(random))),
        "widen": steady(lambda random: (Buffer(4 * SLICE), words(random, NARROW_BYTES), SLICE)),
        "add_to_narrow": steady(lambda random: (words(random, NARROW_BYTES), _polynomial(random), SLICE)),
        "uniform": Recipe(_uniform),
        "draw_challenge": Recipe(_draw_challenge),
        "spread_challenge": varied(_spread_challenge),
        "list_terms": varied(_list_terms),
        **{f"times_secret{eta}": varied(_times_secret) for eta in (2, 4)},
        "digest": steady(_digest),
        "sample_row": varied(_sample_row),
        "add_entry": steady(_add_entry),
        "store_matrix": varied(lambda random: _commit("stored", random)[:-1]),
        "respond": varied(_respond),
        "solve": varied(_solve),
        "pack_hints": varied(_pack_hints),
        "sign": steady(_sign),
        "are_hints_valid": varied(_are_hints_valid),
        "verify": varied(_verify),
    }
    return keccak_recipes(capabilities) | {f"cs_dsa_{name}": recipe for name, recipe in own.items()}


def _polynomial(random: Random, count: int = 1) -> Buffer:
    return words(random, POLYNOMIAL_BYTES * count, 22)


def _packed(random: Random) -> Buffer:
    return words(random, _LONGEST_PACKED_BYTES)


def _program(random: Random, operation: Operation, matrix: str) -> tuple[DsaSet, Record, Buffer]:
    """With its table and its workspace. A light challenge makes rejections rare."""
    scheme = replace(DSA_SETS[44], rows=random.randint(1, 2), columns=random.randint(2, 3), weight=8)
    variant = Variant(KECCAK_FORM, "montgomery", 3, matrix)
    return scheme, program_table(scheme, operation, variant), Buffer(workspace_bytes(scheme, operation, variant))


def _pointwise(width: int, random: Random) -> Arguments:
    return _polynomial(random), _polynomial(random, width), _polynomial(random, width), SLICE * random.randint(1, 8)


def _writing(random: Random) -> Arguments:
    return _packed(random), _polynomial(random)


def _use_hints(random: Random) -> Arguments:
    return *_writing(random), constant(random, 32), random.randint(1, 32)


def _uniform(routine: str, random: Random) -> Run:
    entry, wanted = Buffer(POLYNOMIAL_BYTES + 4 * SLACK), random.choice((SLICE, COEFFICIENTS))
    return sampling(routine, random, 168, entry, random.choice((0, random.randrange(SLACK))), wanted)


def _draw_challenge(routine: str, random: Random) -> Run:
    return sampling(routine, random, 136, Buffer(CHALLENGE_BYTES), random.randint(30, 60))


def _spread_challenge(random: Random) -> Arguments:
    return Buffer(POLYNOMIAL_BYTES), constant(random, CHALLENGE_BYTES), random.randint(30, 60)


def _list_terms(random: Random) -> Arguments:
    places = random.sample(range(COEFFICIENTS), weight := random.randint(20, _MOST_TERMS))
    challenge = [random.choice((1, -1)) if place in places else 0 for place in range(COEFFICIENTS)]
    return Buffer(_MOST_TERMS + 2), Constant(pack(f"<{COEFFICIENTS}i", *challenge)), weight


def _times_secret(random: Random) -> Arguments:
    weight = random.randint(30, _MOST_TERMS)
    terms = Constant(random.randbytes(_MOST_TERMS) + bytes([weight // 2, weight]))
    return Buffer(2 * POLYNOMIAL_BYTES), terms, constant(random, 128)


def _message(random: Random) -> Record:
    return message_record(random.randbytes(32), b"")


def _digest(random: Random) -> Arguments:
    return KECCAK_TABLE, Buffer(SPONGE_BYTES), Buffer(64), constant(random, 64), _message(random)


def _sample_row(random: Random) -> Arguments:
    scheme, table, _ = _program(random, "verify", "rows")
    entries = Buffer(POLYNOMIAL_BYTES * scheme.columns + 4 * SLACK)
    return table, Buffer(SPONGE_BYTES), entries, constant(random, SEED_BYTES), 0


def _add_entry(random: Random) -> Arguments:
    table = _program(random, "verify", "streamed")[1]
    return table, Buffer(SAMPLER_BYTES), _polynomial(random), _polynomial(random), constant(random, SEED_BYTES), 0


def _commit(matrix: str, random: Random) -> Arguments:
    scheme, table, workspace = _program(random, "sign", matrix)
    return table, workspace, constant(random, scheme.private_bytes), 0


def _respond(random: Random) -> Arguments:
    """A stored mask of zeros is rejected, and one that is drawn again mostly passes."""
    scheme, table, workspace = _program(random, "sign", random.choice(_SIGNERS))
    return (
        table,
        Buffer(scheme.signature_bytes),
        constant(random, scheme.private_bytes),
        random.randrange(99),
        workspace,
    )


def _solve(random: Random) -> Arguments:
    table, signature, key, hedge, _, workspace = _sign(random)
    return table, signature, signature, key, hedge, workspace


def _sign(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, "sign", "streamed")
    key, hedge = constant(random, scheme.private_bytes), constant(random, SEED_BYTES)
    return table, Buffer(scheme.signature_bytes), key, hedge, _message(random), workspace


def _pack_hints(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, "sign", "streamed")
    hints = sum(1 << place for place in random.sample(range(COEFFICIENTS), random.randint(1, 40)))
    content = bytes(SIGNER_BYTES) + hints.to_bytes(COEFFICIENTS // 8, "little")
    return table, Buffer(scheme.most_hints + scheme.rows), Buffer(workspace.size_bytes, content)


def _hints(random: Random, scheme: DsaSet) -> bytes:
    places = sorted(random.sample(range(COEFFICIENTS), random.randint(1, scheme.most_hints)))
    return bytes(places).ljust(scheme.most_hints, b"\0") + bytes([len(places)] * scheme.rows)


def _are_hints_valid(random: Random) -> Arguments:
    scheme = replace(DSA_SETS[44], rows=random.randint(1, 8), most_hints=random.randint(55, 80))
    table = program_table(scheme, "verify", Variant(KECCAK_FORM, "montgomery", 3, "least"))
    return table, Constant(_hints(random, scheme))


def _row(matrix: str, random: Random) -> Arguments:
    scheme, table, workspace = _program(random, "verify", matrix)
    key = words(random, 64 + POLYNOMIAL_BYTES * (scheme.columns + 1) if matrix == "stored" else scheme.public_bytes, 22)
    return table, workspace, key, constant(random, scheme.signature_bytes), 0


def _verify(random: Random) -> Arguments:
    scheme, table, workspace = _program(random, "verify", random.choice(("streamed", "least")))
    responses = random.randbytes(scheme.signature_bytes - scheme.most_hints - scheme.rows)
    signature = Constant(responses + _hints(random, scheme))
    return table, Buffer(1), constant(random, scheme.public_bytes), signature, _message(random), workspace
