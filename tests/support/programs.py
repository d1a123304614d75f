"""Small programs in assembly or C, built for a target."""

from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target, with_fields
from tests.support.images import build_image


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


def cycles_a_pass(target, bodies):
    """For each body, what one more pass of a loop around it costs, without the two instructions that close the loop.

    A body starts on a word. Its first argument register points to words that hold 4, and the second is 0.
    """
    if target.instruction_set.family == "arm":
        loop = "push {{r4-r7, lr}}; movs r7, r2; .balign 4; 9: {}; subs r7, #1; bne 9b; pop {{r4-r7, pc}}"
    else:
        loop = ".balign 4; 9: {}; addi a2, a2, -1; bnez a2, 9b; ret"
    functions = (
        f".balign 4; .global cs_{number}; .type cs_{number}, %function; cs_{number}: {loop.format(body)}"
        for number, body in enumerate(("", *bodies))
    )
    simulator = Simulator(target, assembled(target, "", after="; ".join(functions)))

    def one_pass(number):
        runs = (call(Buffer(1024, b"\4\0\0\0" * 256), 0, passes, routine=f"cs_{number}") for passes in (10, 20))
        fewer, more = (simulator.simulate(run).cycles for run in runs)
        return (more - fewer) / 10

    closing = one_pass(0)
    return {body: one_pass(number) - closing for number, body in enumerate(bodies, 1)}
