"""The build of `ml_dsa/`, its tables and its workspaces."""

from functools import cache
from typing import Literal

from cyclescout.families.lattices.dsa.parameters import DsaSet
from cyclescout.families.lattices.keccak import FORMS, SPONGE_BYTES
from cyclescout.families.lattices.polynomials import COEFFICIENTS
from cyclescout.families.lattices.variants import C_ROOT, DSP, LATTICE, Variant
from cyclescout.native.calls import Argument, Constant, Record, Symbol
from cyclescout.native.library import Folder, build_of

Operation = Literal["sign", "verify"]

DSA_BUILD = build_of(Folder(C_ROOT, "ml_dsa", (LATTICE,)))
SLICE, SLACK = 32, 8
POLYNOMIAL_BYTES, NARROW_BYTES, CHALLENGE_BYTES = 4 * COEFFICIENTS, 3 * COEFFICIENTS, 72
SAMPLER_BYTES = SPONGE_BYTES + 4 * (SLICE + SLACK)
DIGEST_AT = SAMPLER_BYTES + 64
SIGNER_BYTES = DIGEST_AT + 64
"""Of `cs_dsa_signer`, before its polynomials."""
DOT_WIDTHS = (1, 4, 5, 7)
ROW_FORMS = {"stored": "stored", "rows": "whole", "streamed": "streamed", "least": "narrow"}
"""By the value of the axis `matrix`, how the name of a verifier's routine for one row ends."""


@cache
def program_table(scheme: DsaSet, operation: Operation, variant: Variant) -> Record:
    signs, is_stored = operation == "sign", variant.matrix == "stored"
    products = variant.ntt_reduction if variant.ntt_reduction in ("short", DSP) else "long"
    # Only the small matrices of the stimuli have other widths, and their results are never read.
    width = scheme.columns if variant.matrix in ("stored", "rows") and scheme.columns in DOT_WIDTHS else 1

    def routine(name: str, is_called: bool = True) -> Symbol | None:
        return Symbol(f"cs_dsa_{name}") if is_called else None

    fields: dict[str, Argument] = {
        **{name: getattr(scheme, name) for name in ("rows", "columns", "weight", "beta", "gamma1", "gamma2")},
        "most_hints": scheme.most_hints,
        "commitment_bytes": scheme.commitment_bytes,
        "secret_bytes": 32 * scheme.secret_bits,
        "mask_bytes": 32 * scheme.mask_bits,
        "high_bytes": 32 * scheme.high_bits,
        "keccak": FORMS[variant.keccak].table,
        "forward": Symbol(variant.transform("cs_dsa", "forward")),
        "inverse": Symbol(variant.transform("cs_dsa", "inverse")),
        "multiply": routine(f"multiply_{products}"),
        "dot": routine(f"dot{width}_{products}", variant.matrix != "least"),
        "unpack_mask": routine(f"unpack_mask{scheme.mask_bits}"),
        "masks_at": _masks_at(scheme, variant) if signs else 0,
        "expand": routine("store_matrix", signs and is_stored),
        "commit": routine(f"commit_{variant.matrix}", signs),
        "times_secret": routine(f"times_secret{scheme.eta}", signs),
        "decompose": routine(f"decompose{scheme.high_bits}", signs),
        "add_to_mask": routine(f"add_to_mask{scheme.mask_bits}", signs),
        "keeps_responses": int(not signs and variant.matrix != "least"),
        "has_expanded_key": int(not signs and is_stored),
        "row": routine(f"row_{ROW_FORMS[variant.matrix]}", not signs),
        "use_hints": routine(f"use_hints{scheme.high_bits}", not signs),
    }
    return Record("cs_dsa_program", fields)


def message_record(message: bytes, context: bytes) -> Record:
    fields: dict[str, Argument] = {
        "context": Constant(context) if context else None,
        "context_bytes": len(context),
        "data": Constant(message) if message else None,
        "bytes": len(message),
    }
    return Record("cs_dsa_message", fields)


def workspace_bytes(scheme: DsaSet, operation: Operation, variant: Variant) -> int:
    if operation == "sign":
        masks_bytes = 32 * scheme.mask_bits * scheme.columns if variant.matrix == "stored" else POLYNOMIAL_BYTES
        return SIGNER_BYTES + _masks_at(scheme, variant) + masks_bytes
    with_sum = SAMPLER_BYTES + SPONGE_BYTES + POLYNOMIAL_BYTES
    if variant.matrix == "least":
        return with_sum + NARROW_BYTES
    row_bytes = POLYNOMIAL_BYTES * scheme.columns + 4 * SLACK if variant.matrix == "rows" else 0
    return with_sum + POLYNOMIAL_BYTES * (1 + scheme.columns) + row_bytes


def _masks_at(scheme: DsaSet, variant: Variant) -> int:
    """The matrix's slack runs into them, before the first is drawn."""
    if variant.matrix == "stored":
        return POLYNOMIAL_BYTES * (scheme.rows + scheme.columns + scheme.rows * scheme.columns)
    return POLYNOMIAL_BYTES * (scheme.rows + 1)
