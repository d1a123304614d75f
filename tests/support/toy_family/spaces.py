from pathlib import Path
from random import Random
from typing import Literal

from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Axis, Choice, Space, Stage, Task
from cyclescout.macromodels.recipe import steady
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.library import Folder, build_of

BUILD = build_of(Folder(Path(__file__).with_name("c"), "sum"))
BYTES = {"narrow": 16, "wide": 64}


def oracle(a, b):
    total = int.from_bytes(a, "little") + int.from_bytes(b, "little")
    return total.to_bytes(len(a) + 1, "little")[:-1]


def table(loop):
    return Record("cs_summing", {"add": Symbol(f"cs_add_{loop}")})


class SumStage(Stage):
    width: Literal["narrow", "wide"] = "narrow"

    @property
    def parameter_set(self):
        return ParameterSet(self.width)


class SumTask(Task):
    def __init__(self, stage, seed):
        self.routine = f"cs_sum_{stage.width}"
        self.data_bytes = BYTES[stage.width]
        random = Random(seed)
        self.operands = random.randbytes(self.data_bytes), random.randbytes(self.data_bytes)

    def run(self, configuration, operands=None):
        operands, output = operands or self.operands, Buffer(self.data_bytes)
        arguments = table(configuration.parameters["loop"]), output, *map(Constant, operands)
        return Run(Call(self.routine, arguments), output=output, expected=oracle(*operands), build=BUILD)

    def secret_runs(self, configuration):
        return [self.run(configuration, (byte * self.data_bytes,) * 2) for byte in (b"\0", b"\xff", b"Z")]


class Sums(Space):
    name = "sum"
    description = "The sum of two secret numbers"
    build = BUILD
    axes = (Axis("loop", "Loop", "How the bytes are added", (Choice("rolled", "a loop"), Choice("unrolled", "none"))),)
    conventional = {"loop": "rolled"}  # noqa: RUF012
    stage_type = SumStage
    declared_sets = tuple(map(ParameterSet, BYTES))

    def task(self, stage, seed, private_key=None):
        return SumTask(stage, seed)

    def survey_stages(self, parameter_set):
        return [SumStage(name="survey", space=self.name, width=parameter_set.name)]

    def recipes(self, capabilities):
        def operands(random, size):
            return Buffer(size), Constant(random.randbytes(size)), Constant(random.randbytes(size))

        block = steady(lambda random: (*operands(random, 16), random.getrandbits(1)))
        return {
            "cs_add_rolled": block,
            "cs_add_unrolled": block,
            "cs_sum_narrow": steady(lambda random: (table("rolled"), *operands(random, 16))),
            "cs_sum_wide": steady(lambda random: (table("rolled"), *operands(random, 64))),
        }


SPACES = (Sums(),)
