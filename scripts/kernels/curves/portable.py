"""The formulas as C."""

from collections.abc import Iterable

from scripts.kernels.core.emitting import GENERATED
from scripts.kernels.curves.formulas import Formula, Place, Step

_CODED_PLACES = 4


def _address(place: Place) -> str:
    if place.pointer == "t":
        return f"t[{place.index}]"
    return place.pointer + {0: "", 1: " + w"}.get(place.index, f" + {place.index} * w")


def _statement(step: Step) -> str:
    arguments = ", ".join(map(_address, (step.result, step.operands[0], step.operands[-1])))
    call = f"SELECT({arguments}, *b, w);" if step.operation == "select" else f"STEP({step.operation})({arguments}, f);"
    return f"    {call:52}/* {step.text} */\n"


def steps_header(formulas: Iterable[Formula], most_words: str) -> str:
    functions = (
        f"\nCS_INLINE FIELD_OP({formula.name})\n{{\n    const size_t w = f->words;\n"
        f"    uint32_t t[{formula.temporaries}][{most_words}];\n{''.join(map(_statement, formula.steps))}}}\n"
        for formula in formulas
    )
    head = f"/* {GENERATED} STEP(op) names the function for each operation. */\n"
    return head + '#include "field/words.h"\n' + "".join(functions)


def _code(step: Step) -> str:
    places = (step.result, step.operands[0], step.operands[-1])
    assert all(place.index < _CODED_PLACES for place in places)
    code = f"CODE({step.operation}, {', '.join(f'{place.pointer.upper()} + {place.index}' for place in places)}),"
    return f"    {code:40}/* {step.text} */\n"


def codes_header(formulas: Iterable[Formula]) -> str:
    tables = (
        f"\nstatic const uint16_t {formula.name}_steps[] = {{\n{''.join(map(_code, formula.steps))}}};\n"
        for formula in formulas
    )
    return f"/* {GENERATED} field/interpreter.h runs these. */\n" + "".join(tables)
