"""The headers that hold the lattice schemes' kernels for cores with the DSP extension."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cyclescout.families.lattices.keccak import KECCAK
from scripts.kernels.core.emitting import GENERATED, as_c
from scripts.kernels.core.loops import c_head
from scripts.kernels.core.program import Function
from scripts.kernels.core.tables import c_array
from scripts.kernels.lattices import products
from scripts.kernels.lattices.rings import Dsa, Kem
from scripts.kernels.lattices.transforms import Transform
from scripts.kernels.machines.looping import Compiler

_TRANSFORMS = (
    Transform(Kem, is_inverse=False, bounds=(1.5, 2.51, 3.52, 5.03)),
    Transform(Kem, is_inverse=True, bounds=(2.01, 1.01, 1.01, 0.51)),
    Transform(Dsa, is_inverse=False, bounds=(1, 2.01, 3.03, 5.1)),
    Transform(Dsa, is_inverse=True, bounds=(8, 3, 12, 0.6)),
)
_KEM_WIDTHS, _DSA_WIDTHS = (1, 2, 3, 4), (1, 4, 5, 7)


def _text(function: Function, *parameters: str) -> str:
    return as_c(function, c_head(function, parameters))


def _file(ring: str, name: str, texts: Sequence[str]) -> tuple[Path, str]:
    return KECCAK.root / f"ml_{ring}" / "dsp" / f"{name}.h", "\n".join((f"/* {GENERATED} */", *texts))


def files(compile_block: Compiler) -> Iterator[tuple[Path, str]]:
    for transform in _TRANSFORMS:
        ring, direction = transform.name.split("_")
        polynomial = "int16_t *p" if transform.ring is Kem else "int32_t *p"
        kernel = _text(transform.function(compile_block), polynomial, "const int32_t *twiddles")
        yield _file(ring, direction, [c_array(f"static const int32_t {direction}_twiddles", transform.table), kernel])

    parameters = "int16_t *sum", "const int16_t *a", "const int16_t *b", "const void *const *zetas_and_end"
    dots = [_text(products.kem_dot(width, compile_block), *parameters) for width in _KEM_WIDTHS]
    yield _file("kem", "products", [c_array("static const int32_t product_zetas", products.kem_zetas()), *dots])

    parameters = "int32_t *result", "const int32_t *a", "const int32_t *b", "const int32_t *end"
    functions = products.dsa_multiply(compile_block), *(products.dsa_dot(width, compile_block) for width in _DSA_WIDTHS)
    yield _file("dsa", "products", [_text(function, *parameters) for function in functions])
