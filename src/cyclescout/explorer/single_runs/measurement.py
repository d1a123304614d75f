"""Times one function of the user's own program on the simulator."""

from collections.abc import Sequence
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile

from cyclescout.common.documents import read_limited
from cyclescout.common.errors import InputError, RunawayError, SimulationError, suggestion
from cyclescout.explorer.single_runs.measured import (
    DEFAULT_MAX_CYCLES,
    FunctionProfile,
    Measurement,
    MeasurementProvenance,
    TimedCall,
)
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target, load_target
from cyclescout.native.toolchain.image import Image

MAX_ARGUMENTS = 64


def measure(
    elf: str | Path,
    target: Target | str | Path,
    function: str,
    arguments: Sequence[int | str] = (),
    *,
    setup: Sequence[str] = (),
    max_cycles: int = DEFAULT_MAX_CYCLES,
    expect: int | str | None = None,
) -> Measurement:
    """An argument is a number, or a symbol that stands for its address. `setup` names functions to call first."""
    target = target if isinstance(target, Target) else load_target(target)
    expected = None if expect is None else str(expect)
    call = TimedCall(function, tuple(map(str, arguments)), tuple(setup), max_cycles, expected)
    return measure_program(*read_program(Path(elf)), target, call)


def read_program(path: Path) -> tuple[bytes, str]:
    """Its content, and what to call it."""
    # The ELF reader takes a while to import, which other commands can spare.
    from cyclescout.native.toolchain.user_elf import MAX_FILE_BYTES

    return read_limited(path, MAX_FILE_BYTES), path.name.encode(errors="replace").decode()


def measure_program(elf: bytes, file_name: str, target: Target, call: TimedCall) -> Measurement:
    image = _image(elf, file_name, target)
    if len(call.arguments) > MAX_ARGUMENTS:
        raise InputError(f"A function can be given at most {MAX_ARGUMENTS} arguments.")
    bits = 8 * target.instruction_set.word_bytes
    function, words = _function(image, call.function), tuple(_word(image, text, bits) for text in call.arguments)
    expected = None if call.expect is None else _word(image, call.expect, bits, "expected value")
    prelude = tuple(Call(_function(image, name), ()) for name in call.setup)
    simulator = Simulator(target.with_its_fpu(), image, routine_prefix="")
    try:
        found = simulator.simulate_firmware(Run(Call(function, words, is_wide=True), prelude=prelude), call.max_cycles)
    except SimulationError as error:
        hint = " If it only needs longer, raise the limit (--max-cycles)." if isinstance(error, RunawayError) else ""
        raise InputError(f"{error}{hint}") from None
    sizes = {definition.name: definition.size_bytes for definition in image.definitions}
    profiles = [
        FunctionProfile(name, own.calls, own.cycles, own.instructions, sizes.get(name, 0))
        for name, own in found.accounts.items()
    ]
    flash_bytes, static_ram_bytes = _program_sizes(elf)
    table = target.model_dump(mode="json", exclude_none=True)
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
        code_bytes=sum(profile.code_bytes or 0 for profile in profiles),
        flash_bytes=flash_bytes,
        static_ram_bytes=static_ram_bytes,
        as_expected=None if expected is None else _holds(found.returned, expected, bits),
        provenance=MeasurementProvenance(call, file_name, sha256(elf).hexdigest(), table, version("cyclescout")),
    )


def _image(elf: bytes, file_name: str, target: Target) -> Image:
    from cyclescout.native.toolchain.user_elf import load_elf

    # A file without a name, so that nothing of the program stays if this process is killed.
    with TemporaryFile() as file:
        file.write(elf)
        file.seek(0)
        path = Path(f"/dev/fd/{file.fileno()}")
        try:
            return load_elf(path, target)
        except InputError as error:
            raise InputError(str(error).replace(str(path), file_name)) from None


def _program_sizes(elf: bytes) -> tuple[int, int]:
    """Its flash and its static RAM. An image also holds a heap, and a second copy of the data."""
    from elftools.elf.constants import SH_FLAGS
    from elftools.elf.elffile import ELFFile

    from cyclescout.native.toolchain.elf import loaded_sections

    sections = loaded_sections(ELFFile(BytesIO(elf)))
    return (
        sum(section["sh_size"] for section in sections if section["sh_type"] != "SHT_NOBITS"),
        sum(section["sh_size"] for section in sections if section["sh_flags"] & SH_FLAGS.SHF_WRITE),
    )


def _holds(register: int, value: int, bits: int) -> bool:
    """A 64-bit RISC-V extends the sign of every 32-bit result, even of an unsigned one."""
    forms = (value, value - (1 << 32)) if 1 << 31 <= value < 1 << 32 else (value,)
    return any((register - form) % (1 << bits) == 0 for form in forms)


def _function(image: Image, name: str) -> str:
    if name not in image.by_name:
        functions = [definition.name for definition in image.definitions if definition.is_function]
        hint = suggestion(name, functions) or " The compiler may have inlined it, or the linker dropped it."
        raise InputError(f"The program has no function {name[:80]!r}.{hint}")
    if not image.by_name[name].is_function:
        raise InputError(f"{name} is data, not a function.")
    if not image.by_name[name].is_global and f"{name}#2" in image.by_name:
        raise InputError(f"Several files have a static function {name}. Rename the one to measure.")
    return name


def _word(image: Image, written: str, bits: int, role: str = "argument") -> int:
    text = written.strip().removeprefix("&")
    if text in image.addresses:
        return image.addresses[text]
    try:
        value = int(text, 10 if text.isdigit() else 0)
    except ValueError:
        hint = suggestion(text, image.addresses)
        raise InputError(f"The {role} {text[:80]!r} is neither a number nor a symbol of the program.{hint}") from None
    if not -(1 << bits - 1) <= value < 1 << bits:
        hint = "Give a longer one as two, low word first." if role == "argument" else "Only the low word is checked."
        raise InputError(f"The {role} {text[:80]} does not fit in {bits} bits. {hint}")
    return value
