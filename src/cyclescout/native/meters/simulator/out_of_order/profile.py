"""What a run's instructions are, and how often one gives the result that it gave last time."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from cyclescout.native.isa import Instruction

Operation = Literal["arithmetic", "logic", "rotates", "multiplies", "substitutions", "permutes", "memory", "control"]
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
SITE = np.dtype([(name, np.uint64) for name in ("executions", "repeats", "last", "result_digest", "address_digest")])
_FEWEST_EXECUTIONS = 100
"""An instruction that runs less often can seem predictable by chance."""
_LOGIC = ("and", "or", "xor")
_OPERATION_BY_CLASS: dict[str | None, Operation] = {
    "shift": "logic",
    **dict.fromkeys(("mul", "mulh", "mulw", "div"), "multiplies"),
    **dict.fromkeys(("load", "store"), "memory"),
    **dict.fromkeys(("branch", "jal", "jalr"), "control"),
}


@dataclass(frozen=True, slots=True)
class InstructionProfile:
    address: int
    function: str | None
    mnemonic: str
    operation: Operation
    executions: int
    repeats: int | None
    """How often its result was its last one; None if it has none, or only a return address."""
    follows_data: bool
    """Its results were others in the contrasting run."""


@dataclass(frozen=True)
class Profile:
    by_instruction: tuple[InstructionProfile, ...]

    @property
    def instructions(self) -> int:
        return sum(site.executions for site in self.by_instruction)

    @property
    def mix(self) -> dict[Operation, int]:
        counts = dict.fromkeys(OPERATIONS, 0)
        for site in self.by_instruction:
            counts[site.operation] += site.executions
        return counts

    @property
    def predictable_percent(self) -> float:
        """The share of results that a last-value predictor of unbounded size gets right."""
        return _predictable_percent(self.by_instruction) or 0.0

    @property
    def data_predictable_percent(self) -> float | None:
        """The same of the results that follow the data, which leaves out constants, counters and keys."""
        return _predictable_percent(site for site in self.by_instruction if site.follows_data)

    @property
    def best_data_predictable_percent(self) -> float | None:
        """That of the most predictable such instruction."""
        frequent = (site for site in self.by_instruction if site.follows_data and site.executions >= _FEWEST_EXECUTIONS)
        return max((100 * (site.repeats or 0) / site.executions for site in frequent), default=None)


def _predictable_percent(instructions: Iterable[InstructionProfile]) -> float | None:
    counts = [(site.repeats, site.executions) for site in instructions if site.repeats is not None]
    return 100 * sum(repeats for repeats, _ in counts) / sum(runs for _, runs in counts) if counts else None


def has_result(instruction: Instruction) -> bool:
    return bool(instruction.writes) and not instruction.is_call


def _operation(instruction: Instruction, address_follows_data: bool) -> Operation:
    if instruction.custom:
        return OPERATIONS[OPERATIONS.index(instruction.custom.category)]
    if instruction.timing_class == "load" and address_follows_data:
        return "substitutions"
    if instruction.mnemonic.removeprefix("c.").removesuffix("i") in _LOGIC:
        return "logic"
    return _OPERATION_BY_CLASS.get(instruction.timing_class, "arithmetic")


def profile_of(
    sites: NDArray[np.void],
    contrast: NDArray[np.void],
    instruction_at: Callable[[int], Instruction],
    function_at: Callable[[int], str | None],
) -> Profile:
    """`contrast` holds the sites of the same call on other data, or `sites` again."""
    used = np.flatnonzero(sites["executions"])
    found = []
    for number, own, other in zip(used.tolist(), sites[used].tolist(), contrast[used].tolist(), strict=True):
        executions, repeats, _, results, addresses = own
        other_executions, _, _, other_results, other_addresses = other
        instruction = instruction_at(number)
        # A load that runs more or less often has other addresses for that reason alone.
        looks_up = executions == other_executions and addresses != other_addresses
        found.append(
            InstructionProfile(
                instruction.address,
                function_at(instruction.address),
                instruction.mnemonic,
                _operation(instruction, looks_up),
                executions,
                repeats if has_result(instruction) else None,
                follows_data=results != other_results,
            )
        )
    return Profile(tuple(found))
