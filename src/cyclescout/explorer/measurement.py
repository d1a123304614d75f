"""Times one function of the user's own program on the simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cyclescout.common.errors import InputError, RunawayError, SimulationError, suggestion
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target
from cyclescout.native.toolchain.image import Image

MAX_ARGUMENTS = 64


@dataclass(frozen=True, slots=True)
class FunctionProfile:
    """A function's own share, without that of the functions that it called."""

    name: str
    calls: int
    cycles: int
    instructions: int


@dataclass(frozen=True, slots=True)
class Measurement:
    function: str
    target: str
    cycles: int
    instructions: int
    returned: int
    """The first result register, without a sign."""
    milliseconds: float
    estimated_energy_uj: float | None
    """Where the target has an energy per cycle."""
    stack_bytes: int
    functions: tuple[FunctionProfile, ...]
    """The costliest first."""
    basis: Literal["simulated"] = "simulated"


def measure(
    elf: str | Path,
    target: Target | str | Path,
    function: str,
    arguments: Sequence[int | str] = (),
    *,
    setup: Sequence[str] = (),
    max_cycles: int = 10**9,
) -> Measurement:
    """An argument is a number, or a symbol that stands for its address. `setup` names functions to call first."""
    target = target if isinstance(target, Target) else load_target(target)
    # The ELF reader takes a while to import, which other commands can spare.
    from cyclescout.native.toolchain.user_elf import load_elf

    image = load_elf(Path(elf), target)
    if len(arguments) > MAX_ARGUMENTS:
        raise InputError(f"A function can be given at most {MAX_ARGUMENTS} arguments.")
    bits = 8 * target.instruction_set.word_bytes
    call = Call(_function(image, function), tuple(_word(image, each, bits) for each in arguments), is_wide=True)
    run = Run(call, prelude=tuple(Call(_function(image, name), ()) for name in setup))
    try:
        found = Simulator(target, image, routine_prefix="").simulate(run, max_cycles)
    except SimulationError as error:
        hint = " If it only needs longer, raise --max-cycles." * isinstance(error, RunawayError)
        raise InputError(f"{error}{hint}") from None
    profiles = (FunctionProfile(name, own.calls, own.cycles, own.instructions) for name, own in found.accounts.items())
    return Measurement(
        function=function,
        target=target.name,
        cycles=found.cycles,
        instructions=found.instructions,
        returned=found.returned,
        milliseconds=1000 * found.cycles / target.clock_hz,
        estimated_energy_uj=target.energy_pj_per_cycle and found.cycles * target.energy_pj_per_cycle / 1e6,
        stack_bytes=found.stack_bytes,
        functions=tuple(sorted(profiles, key=lambda profile: -profile.cycles)),
    )


def _function(image: Image, name: str) -> str:
    if name not in image.by_name:
        functions = [each.name for each in image.definitions if each.is_function]
        hint = suggestion(name, functions) or " The compiler may have inlined it, or the linker dropped it."
        raise InputError(f"The program has no function {name[:80]!r}.{hint}")
    if not image.by_name[name].is_function:
        raise InputError(f"{name} is data, not a function.")
    if not image.by_name[name].is_global and f"{name}#2" in image.by_name:
        raise InputError(f"Several files have a static function {name}. Rename the one to measure.")
    return name


def _word(image: Image, argument: int | str, bits: int) -> int:
    text = str(argument).strip().removeprefix("&")
    if text in image.addresses:
        return image.addresses[text]
    try:
        value = int(text, 10 if text.isdigit() else 0)
    except ValueError:
        hint = suggestion(text, image.addresses)
        raise InputError(f"The argument {text[:80]!r} is neither a number nor a symbol of the program.{hint}") from None
    if not -(1 << bits - 1) <= value < 1 << bits:
        hint = "Give a longer one as two, low word first."
        raise InputError(f"The argument {text[:80]} does not fit in {bits} bits. {hint}")
    return value
