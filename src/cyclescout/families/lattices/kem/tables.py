"""The build of `ml_kem/`, its tables and its workspaces."""

from functools import cache
from typing import Literal

from cyclescout.families.lattices.keccak import FORMS, SPONGE_BYTES
from cyclescout.families.lattices.kem.parameters import KemSet
from cyclescout.families.lattices.polynomials import COEFFICIENTS
from cyclescout.families.lattices.variants import C_ROOT, LATTICE, Variant
from cyclescout.native.calls import Argument, Record, Symbol
from cyclescout.native.library import Folder, build_of

Operation = Literal["generate", "encapsulate", "decapsulate"]

KEM_BUILD = build_of(Folder(C_ROOT, "ml_kem", (LATTICE,)))
SLICE, SLACK = 64, 16
SEEDS_AT = SPONGE_BYTES + 32
"""In `cs_kem_workspace`, G's output."""
_BY_ROW = ("stored", "rows")
_ENTRIES_AT = SEEDS_AT + 64 + 2 * COEFFICIENTS


@cache
def program_table(scheme: KemSet, operation: Operation, variant: Variant) -> Record:
    by_row, encrypts, decrypts = variant.matrix in _BY_ROW, operation != "generate", operation == "decapsulate"
    routines = {
        "forward": variant.transform("cs_kem", "forward"),
        "inverse": encrypts and variant.transform("cs_kem", "inverse"),
        "dot": f"cs_kem_dot{scheme.rank if by_row else 1}{'_dsp' if variant.is_assembly else ''}",
        "product": "cs_kem_product_by_row" if by_row else "cs_kem_product_by_slice",
        "recall": variant.matrix == "least" and ("cs_kem_recall_noise" if encrypts else "cs_kem_recall_key"),
        "noise": f"cs_kem_noise{scheme.eta}",
        "compress_u": encrypts and f"cs_kem_compress{scheme.u_bits}",
        "compress_v": encrypts and f"cs_kem_compress{scheme.v_bits}",
        "decompress_u": decrypts and f"cs_kem_decompress{scheme.u_bits}",
        "decompress_v": decrypts and f"cs_kem_decompress{scheme.v_bits}",
    }
    fields: dict[str, Argument] = {
        "rank": scheme.rank,
        "noise_bytes": 64 * scheme.eta,
        "u_bytes": 32 * scheme.u_bits,
        "v_bytes": 32 * scheme.v_bits,
        "vector_at": _vector_at(scheme, variant),
        "matrix_at": (96 if decrypts else 32) if variant.matrix == "stored" else 0,
        "keccak": FORMS[variant.keccak].table,
    }
    return Record(
        "cs_kem_program", fields | {field: Symbol(name) if name else None for field, name in routines.items()}
    )


def workspace_bytes(scheme: KemSet, operation: Operation, variant: Variant) -> int:
    before_vector = _ENTRIES_AT + 2 * _vector_at(scheme, variant)
    if variant.matrix != "least":
        return before_vector + 2 * COEFFICIENTS * scheme.rank
    return before_vector + 2 * COEFFICIENTS + (0 if operation == "generate" else 64 * scheme.eta * scheme.rank)


def _vector_at(scheme: KemSet, variant: Variant) -> int:
    return (COEFFICIENTS * scheme.rank if variant.matrix in _BY_ROW else SLICE) + SLACK
