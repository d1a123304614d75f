"""Rounds in Thumb-1. They work on a copy of the state in the frame, since only sp reaches all of it."""

from functools import partial, reduce

from scripts.kernels.core.program import WORD_BITS, WORD_BYTES, Form, Function, Instruction, Memory, Value
from scripts.kernels.keccak.constants import ROUNDS
from scripts.kernels.keccak.layouts import COLUMNS, LAYOUTS, PAIR_BYTES, PERIOD, ROWS, effect_sources, row_sources
from scripts.kernels.machines.arm import LOW_REGISTERS, listed
from scripts.kernels.machines.thumb1 import Thumb1

_STATE_WORDS = 50
_STATE, _CONSTANTS, _END, _RESERVED_BYTES = (WORD_BYTES * (_STATE_WORDS + number) for number in range(4))
_CARRIERS = LOW_REGISTERS[3:]
_COPY = (f"ldmia r0!, {listed(_CARRIERS)}; stmia r1!, {listed(_CARRIERS)}",) * (_STATE_WORDS // len(_CARRIERS))


def _written(note: str, *texts: str) -> Function:
    code: list[Instruction[str]] = [Instruction(Form(text)) for text in texts]
    code[0].note = note
    return Function("", code, _RESERVED_BYTES, frozenset(LOW_REGISTERS), 0)


START = _written(
    "Copy the state in.",
    f"str r0, [sp, #{_STATE}]; movs r2, r1; adds r1, #{ROUNDS * PAIR_BYTES}; str r1, [sp, #{_END}]; mov r1, sp",
    *_COPY,
    f"1: str r2, [sp, #{_CONSTANTS}]",
)
END = _written(
    "Only a call reaches the start of the loop. Afterwards, copy the state out.",
    f"ldr r2, [sp, #{_CONSTANTS}]; adds r2, #{PERIOD * PAIR_BYTES}; ldr r1, [sp, #{_END}]; cmp r1, r2; beq 2f; bl 1b",
    f"2: mov r0, sp; ldr r1, [sp, #{_STATE}]",
    *_COPY,
)


def _rotated(machine: Thumb1, word: Value, bits: int) -> Value:
    if not bits % WORD_BITS:
        return word
    return machine.emit(Form("rors {0}, {2}"), word, machine.constant(-bits % WORD_BITS), tied=1)


def one_round(number: int, machine: Thumb1) -> dict[str, Value]:
    machine.reserve(_RESERVED_BYTES // WORD_BYTES)
    before, after, xor = LAYOUTS[number].offsets, LAYOUTS[number + 1].offsets, partial(machine.logic, "xor")
    constants = Value(home=Memory(None, _CONSTANTS))

    machine.note(f"Round {number} of {PERIOD}: the effect of each column.")
    parities, effects = {}, {}
    for column in COLUMNS:
        left, right, bits = effect_sources(column)
        for x, part in (left, right):
            if (x, part) not in parities:
                parities[x, part] = reduce(xor, (Value(home=Memory(None, before[x, y, part])) for y in range(5)))
        effects[column] = xor(parities[left], _rotated(machine, parities[right], bits))

    for y, part in ROWS:
        machine.note(f"Row {y}, {('even', 'odd')[part]} bits.")
        b = [
            _rotated(machine, xor(machine.fetched(Value(home=Memory(None, before[at]))), effects[at[::2]]), bits)
            for at, bits in row_sources((y, part))
        ]
        for x in range(5):
            word = xor(machine.emit(Form("bics {0}, {2}"), b[(x + 2) % 5], b[(x + 1) % 5], tied=1), b[x])
            if x == y == 0:
                word = xor(word, Value(home=Memory(constants, PAIR_BYTES * number + WORD_BYTES * part)))
            machine.store(word, Memory(None, after[x, y, part]))
    return {}
