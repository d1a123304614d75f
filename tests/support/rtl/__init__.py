"""Runs bare-metal programs on the RTL of PicoRV32 and Ibex, under Verilator.

A program is linked by `build_image`, or anywhere from 4 KiB to 2 MiB. It prints by storing a byte at CONSOLE_ADDRESS,
and reads the cycle count from COUNTER_ADDRESS or with `rdcycle` (on Ibex, `csrr mcycle`).
"""

import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from struct import pack_into, unpack_from
from tempfile import TemporaryDirectory

from cyclescout.native.calls import Layout
from cyclescout.native.targets import load_target
from tests.support.images import build_image
from tests.support.rtl.cores import CORES, bench_program

__all__ = ["CONSOLE_ADDRESS", "CORES", "COUNTER_ADDRESS", "RtlRun", "run_on_rtl"]

CONSOLE_ADDRESS, COUNTER_ADDRESS = 0x2000_0000, 0x2000_0004
_MEMORY_BYTES, _ARGUMENTS_ADDRESS, _REQUEST_ADDRESS = 4 << 20, 2 << 20, 0x400


@dataclass(frozen=True)
class RtlRun:
    cycles: int
    """From the function's first instruction through its return."""
    returned: int
    output: bytes = field(repr=False)
    console: bytes = field(repr=False)


@cache
def _reset_code():
    return build_image(load_target("ibex"), [Path(__file__).with_name("reset.S")]).sections[0].content


def run_on_rtl(core, image, run, cycle_limit=2 * 10**9):
    """`core` is a key of CORES. For a whole program, `run` is Run(Call("main", ()))."""
    memory = bytearray(_MEMORY_BYTES)
    memory[: len(_reset_code())] = _reset_code()
    for section in image.sections:
        memory[section.address : section.end] = section.content
    free = _ARGUMENTS_ADDRESS

    def place(content):
        nonlocal free
        address, free = free, free + -(-len(content) // 8) * 8
        memory[address : address + len(content)] = content
        return address

    layout = Layout(4, image.addresses, place, lambda buffer: place(buffer.content.ljust(buffer.size_bytes, b"\0")))
    for call in (*run.prelude, run.call):
        arguments = [layout.word(argument) for argument in call.arguments] + [0] * (8 - len(call.arguments))
        request = (*arguments, image.addresses[call.routine], _MEMORY_BYTES, image.global_pointer)
        pack_into("<11I", memory, _REQUEST_ADDRESS, *request)
        cycles, console = _execute(core, memory, cycle_limit)
    output = bytes(memory[(at := layout.word(run.output)) : at + run.output.size_bytes]) if run.output else b""
    assert run.expected in (None, output), f"{run.label or run.call.routine} gave a wrong result on {core}."
    return RtlRun(cycles, unpack_from("<I", memory, _REQUEST_ADDRESS)[0], output, console)


def _execute(core, memory, cycle_limit):
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "memory"
        file.write_bytes(memory)
        result = subprocess.run([bench_program(core), file, str(cycle_limit)], capture_output=True)
        assert result.returncode == 0, result.stderr.decode()
        memory[:] = file.read_bytes()
    before_nothing, after_nothing, before, after = map(int, result.stderr.split())
    return after - before - (after_nothing - before_nothing), result.stdout
