"""The choices, which of them go together, and the program that each combination selects."""

from functools import cache

from cyclescout.explorer.spaces.space import Axis, Choice, Configuration, Parameters, Value
from cyclescout.families.bignum.tables.numbers import LIMB_BITS
from cyclescout.families.bignum.tables.pk_programs import EXPONENTIATIONS, PkProgram
from cyclescout.families.bignum.tables.ring_kernels import KERNELS, PORTABLE
from cyclescout.families.bignum.tables.ring_methods import BLOCKS, PRODUCTS, REDUCTIONS, ring_method

_KERNEL_AXES = ("limb_bits", "kernel", "rows", "unroll")
_MULTIPLIER_AXES = (*_KERNEL_AXES, "product", "squaring", "reduction")
_KERNELS = {(kernel.limb_bits, kernel.instructions.name, kernel.rows, kernel.unroll): kernel for kernel in KERNELS}
_RARE_EXPONENTIATIONS = ("sliding2", "sliding3", "sliding4", "sliding6")

AXES = (
    Axis(
        "limb_bits",
        "Limb width",
        "The bits of a word that hold a digit. With spare bits, a column's products are added without carries.",
        tuple(Choice(bits, f"{bits}-bit limbs") for bits in dict.fromkeys(kernel.limb_bits for kernel in KERNELS)),
    ),
    Axis(
        "kernel",
        "Kernel",
        "The instructions that multiply two digits. One for an instruction set is offered only where that is.",
        tuple(
            Choice(instructions.name, instructions.title)
            for instructions in dict.fromkeys(kernel.instructions for kernel in KERNELS)
        ),
    ),
    Axis(
        "rows",
        "Rows in registers",
        "How many rows of a product one pass over memory computes. With 32, generated code does a whole block.",
        tuple(
            Choice(rows, f"{rows} rows" if rows > 1 else "1 row")
            for rows in sorted({kernel.rows for kernel in KERNELS})
        ),
    ),
    Axis(
        "unroll",
        "Unrolling",
        "How many columns one turn of the inner loop computes.",
        tuple(
            Choice(columns, f"Unrolled by {columns}" if columns > 1 else "Not unrolled")
            for columns in sorted({kernel.unroll for kernel in KERNELS})
        ),
    ),
    Axis(
        "product",
        "Product",
        "How two numbers are multiplied.",
        tuple(Choice(name, product.title) for name, product in PRODUCTS.items()),
    ),
    Axis(
        "squaring",
        "Squaring",
        "A routine of its own computes each pair of digits once, and costs code.",
        (Choice("dedicated", "Dedicated squaring"), Choice("general", "Squares by the general product")),
    ),
    Axis(
        "reduction",
        "Reduction",
        "How a product is brought back below the modulus.",
        tuple(Choice(name, reduction.title) for name, reduction in REDUCTIONS.items()),
    ),
    Axis(
        "constants",
        "Per-key constants",
        "Montgomery's R² or Barrett's reciprocal: kept beside the key and counted as code, or worked out in each call.",
        (Choice("computed", "Constants computed"), Choice("stored", "Constants stored")),
    ),
    Axis(
        "timing",
        "Constant time",
        "Masks in place of branches, and reading the whole table in place of one entry.",
        (Choice("constant", "Written for constant time"), Choice("variable", "Variable time")),
    ),
    Axis(
        "exponentiation",
        "Exponentiation",
        "How the exponent is read. The binary method and the sliding window reveal it.",
        tuple(
            Choice(name, method.title, name not in _RARE_EXPONENTIATIONS) for name, method in EXPONENTIATIONS.items()
        ),
    ),
    Axis(
        "crt",
        "Chinese remainders",
        "For a private key: two half-size exponentiations in place of one.",
        (Choice("none", "No CRT"), Choice("garner", "CRT, joined in Garner's form")),
    ),
    Axis(
        "check",
        "Check of the result",
        "For a private key: raise the result to e, and output nothing unless that gives the input.",
        (Choice("no", "Not checked"), Choice("yes", "Result checked")),
    ),
    Axis(
        "blinding",
        "Blinding",
        "For a private key: fresh random factors in the base and the exponent, against power analysis.",
        (Choice("no", "Not blinded"), Choice("yes", "Blinded", by_default=False)),
    ),
)

CONVENTIONAL: Parameters = {
    "limb_bits": 32,
    "kernel": "portable",
    "rows": 1,
    "unroll": 4,
    "product": "schoolbook",
    "squaring": "general",
    "reduction": "interleaved",
    "constants": "computed",
    "timing": "constant",
    "exponentiation": "window4",
    "crt": "garner",
    "check": "yes",
    "blinding": "no",
}
"""What a general-purpose library does with a private key."""


def conflict(given: Parameters) -> str | None:
    """Why these values, which may be those of the first axes only, select no program."""
    if "blinding" in given and given["blinding"] == "yes" and given["crt"] == "none":
        return "blinding works modulo each prime, so it needs CRT"
    return _multiplier_conflict(*map(given.__getitem__, _MULTIPLIER_AXES[: len(given)]))


@cache
def _multiplier_conflict(*values: Value) -> str | None:
    head, rest = values[: len(_KERNEL_AXES)], values[len(_KERNEL_AXES) :]
    if not any(key[: len(head)] == head for key in _KERNELS):
        return f"no kernel has {', '.join(map('{} = {}'.format, _KERNEL_AXES, head))}"
    if not rest:
        return None
    kernel = next(known for key, known in _KERNELS.items() if key == head)
    product, squaring, reduction = (*rest, None, None)[:3]
    multiplying, reducing = PRODUCTS[str(product)], REDUCTIONS[str(reduction or "montgomery")]
    is_elaborate = product != "schoolbook" or not reducing.is_montgomery
    conflicts = {
        f"the kernels of 32 rows, and no others, have the product {BLOCKS}": kernel.is_generated != (product == BLOCKS),
        "reduced radix has only the schoolbook product and Montgomery's reduction": (
            is_elaborate and kernel.limb_bits < LIMB_BITS
        ),
        "a kernel that is not unrolled is there to save code, so it has only schoolbook and Montgomery": (
            is_elaborate and kernel.unroll == 1
        ),
        f"{reduction if multiplying.uses_kernel else product} is portable C on 32-bit limbs, and has no rows": (
            not (multiplying.uses_kernel and reducing.uses_kernel)
            and (kernel.instructions, kernel.limb_bits, kernel.rows) != (PORTABLE, LIMB_BITS, 1)
        ),
        "general squaring is there to save code, so it has only schoolbook and Montgomery": (
            is_elaborate and squaring == "general"
        ),
        "interleaving leaves no separate product or square": reducing.is_interleaved and squaring == "dedicated",
        f"the product {product} comes only with Montgomery's reduction": (
            multiplying.only_with_montgomery and not reducing.is_montgomery
        ),
    }
    return next((reason for reason, applies in conflicts.items() if applies), None)


def configuration_of(parameters: Parameters) -> Configuration:
    own = {axis.name: parameters[axis.name] for axis in AXES}
    kernel = _KERNELS[int(own["limb_bits"]), str(own["kernel"]), int(own["rows"]), int(own["unroll"])]
    head = f"{kernel.name.replace('_', '-')}-{own['product']}{'-sqr' * (own['squaring'] == 'dedicated')}"
    head += f"-{own['reduction']}"
    tail = f"-{own['exponentiation']}{'-crt' * (own['crt'] != 'none')}-{'ct' if own['timing'] == 'constant' else 'vt'}"
    tail += "-check" * (own["check"] == "yes") + "-blind" * (own["blinding"] == "yes")
    config = head + "-stored" * (own["constants"] == "stored") + tail
    program = config if REDUCTIONS[str(own["reduction"])].has_constant else head + tail
    return Configuration(config, own, program, kernel.needs)


def program_of(configuration: Configuration, *, is_private: bool) -> PkProgram:
    return _program(is_private, *configuration.parameters.values())


@cache
def _program(is_private: bool, *values: Value) -> PkProgram:
    own = {axis.name: str(value) for axis, value in zip(AXES, values, strict=True)}
    ring = ring_method(
        _KERNELS[int(own["limb_bits"]), own["kernel"], int(own["rows"]), int(own["unroll"])],
        own["product"],
        own["squaring"] == "dedicated",
        own["reduction"],
        own["constants"] == "stored" and REDUCTIONS[own["reduction"]].has_constant,
        own["timing"] == "constant",
    )
    protections = own["check"] == "yes", own["blinding"] == "yes"
    return PkProgram(ring, EXPONENTIATIONS[own["exponentiation"]], is_private, own["crt"] != "none", *protections)
