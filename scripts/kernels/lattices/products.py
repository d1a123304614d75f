"""Products of transformed polynomials, and sums of them over a row of the matrix."""

from collections.abc import Callable, Mapping
from functools import partial

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.loops import Block, Loop, joined
from scripts.kernels.core.program import WORD_BYTES, Function, Memory, Value
from scripts.kernels.lattices.rings import Dsa, Kem
from scripts.kernels.machines.looping import Compiler, Looping

_POINTERS = ("r0", "r1", "r2")
"""To the result and the two factors."""
_FOURTH = "r3"
_END = 0
_REACH_BYTES = 4096
"""Of a load's offset."""
_KEM_BOUNDS = 4095, 13 * Kem.modulus // 2
_DSA_BOUND = 32 * Dsa.modulus

Description = Callable[[Looping], Mapping[str, Value]]


def kem_zetas() -> list[int]:
    """One for every two words."""
    unscale = pow(Kem.product_factor, -1, Kem.modulus)
    return [Kem.centred(Kem.zeta(node) * unscale) for node in range(Kem.words // 2, Kem.words)]


def kem_dot(width: int, compile_block: Compiler) -> Function:
    """Its fourth argument points to two words: the address of the first zeta, and the end of the result."""
    return _function(f"kem_dot{width}", _kem_start, partial(_kem_body, width), compile_block)


def dsa_dot(width: int, compile_block: Compiler) -> Function:
    """Its fourth argument is the end of the result."""
    return _function(f"dsa_dot{width}", _dsa_start, partial(_dsa_body, width, adds=True), compile_block)


def dsa_multiply(compile_block: Compiler) -> Function:
    return _function("dsa_multiply", _dsa_start, partial(_dsa_body, 1, adds=False), compile_block)


def _function(name: str, start: Description, body: Description, compile_block: Compiler) -> Function:
    first, repeated = compile_block(Block(f"{name}_start", Looping, start)), compile_block(Block(name, Looping, body))
    return joined(f"csi_{name}_dsp", Looping(Choices({})), [first, Loop([repeated])])


def _pointers(machine: Looping) -> dict[str, Value]:
    return {register: machine.argument(register) for register in _POINTERS}


def _advanced(machine: Looping, words: int) -> dict[str, Value]:
    pointers = {name: machine.advanced(pointer, WORD_BYTES * words) for name, pointer in _pointers(machine).items()}
    machine.compare(pointers[_POINTERS[0]], Value(home=machine.variable(_END)))
    return pointers


def _kem_start(machine: Looping) -> dict[str, Value]:
    zetas, end = (machine.fetched(Value(home=Memory(machine.argument(_FOURTH), at))) for at in (0, WORD_BYTES))
    machine.store(end, machine.variable(_END))
    return {**_pointers(machine), _FOURTH: zetas, **Kem.first_constants(machine, Kem.product_helper)}


def _kem_body(width: int, machine: Looping) -> dict[str, Value]:
    ring, words, table = Kem(machine), 8, machine.argument(_FOURTH)
    total, a, b = _pointers(machine).values()
    zetas = [Value(home=Memory(table, WORD_BYTES * index)) for index in range(words // 2)]
    for word in range(words):
        offsets = (WORD_BYTES * (ring.words * column + word) for column in range(width))
        terms = [(Value(_KEM_BOUNDS[0], Memory(a, at)), Value(_KEM_BOUNDS[1], Memory(b, at))) for at in offsets]
        product, place = ring.product(terms, zetas[word // 2], negates_zeta=word % 2 == 1), WORD_BYTES * word
        machine.store(machine.compute("uadd16", product, Value(home=Memory(total, place))), Memory(total, place))
    table = machine.advanced(table, WORD_BYTES * len(zetas))
    return {**_advanced(machine, words), _FOURTH: table, **ring.constants}


def _dsa_start(machine: Looping) -> dict[str, Value]:
    machine.store(machine.argument(_FOURTH), machine.variable(_END))
    return {**_pointers(machine), **Dsa.first_constants(machine, Dsa.product_helper)}


def _dsa_body(width: int, machine: Looping, *, adds: bool) -> dict[str, Value]:
    ring, words = Dsa(machine), 16 if width == 1 else 8
    result, *factors = _pointers(machine).values()
    reaches = width * ring.words * WORD_BYTES <= _REACH_BYTES
    bases = [factors] if reaches else [factors, [machine.plus(factor, _REACH_BYTES) for factor in factors]]
    for word in range(words):
        terms = []
        for column in range(width):
            base, offset = divmod(WORD_BYTES * (ring.words * column + word), _REACH_BYTES)
            a, b = (Value(_DSA_BOUND, Memory(factor, offset)) for factor in bases[base])
            terms.append((a, b))
        place = Memory(result, WORD_BYTES * word)
        machine.store(ring.product(terms, Value(_DSA_BOUND, place) if adds else None), place)
    return {**_advanced(machine, words), **ring.constants}
