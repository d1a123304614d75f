"""Small programs in assembly or C, built for a target."""

from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target, with_fields
from cyclescout.native.toolchain.firmware import build_image


def variant(name, fields=None):
    return with_fields(load_target(name), fields or {})


def built(target, text, suffix=".c", flags=()):
    with TemporaryDirectory() as folder:
        source = Path(folder) / f"program{suffix}"
        source.write_text(text)
        return build_image(target, [source], flags)


def assembled(target, body, before="", after=""):
    """The function cs_test: the body's instructions, which semicolons part, and a return. It starts a 1 KiB page."""
    is_arm = target.instruction_set.family == "arm"
    head = ".syntax unified; .thumb" if is_arm else ".option norelax"
    lines = (head, before, ".balign 1024; .global cs_test; .type cs_test, %function; cs_test:", body)
    text = "; ".join((*lines, "bx lr" if is_arm else "ret", ".size cs_test, . - cs_test", after))
    return built(target, text.replace("; ", "\n") + "\n", ".s")


def call(*arguments, routine="cs_test"):
    return Run(Call(routine, arguments, is_wide=True))


def simulated(target, body, *arguments, before="", after=""):
    return Simulator(target, assembled(target, body, before, after)).simulate(call(*arguments), 10**6)
