"""Programs on curves by their ids, and calls of them with any inputs."""

from functools import cache

from cyclescout.explorer.spaces import SPACES, configuration_named
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.families.curves.cases import run_of
from cyclescout.families.curves.curves import CURVES
from cyclescout.families.curves.spaces.axes import objection, program_of
from cyclescout.native.calls import Constant
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target

REFUSED, DONE, BAD_KEY = range(3)


@cache
def simulator(target="cortex-m4"):
    return Simulator(load_target(target))


def program(operation, config):
    space = SPACES[config.partition("-")[0]]
    return program_of(space.curve, operation, configuration_named(space, config).parameters)


def programs(name, operation, **axes):
    """All that can compute the operation, with a fixed key or without."""
    curve, listed = CURVES[name], configurations(SPACES[name], axes)
    usable = (row for row in listed if not objection(curve, operation, row.parameters, fixed_key=True))
    return [program_of(curve, operation, row.parameters) for row in usable]


def call(chosen, output_bytes, *inputs):
    """On the simulator: what it returned, and its output."""
    arguments = tuple(Constant(given) if isinstance(given, bytes) else given for given in inputs)
    run = run_of(chosen, arguments, bytes(output_bytes))
    found = simulator().simulate(type(run)(run.call, (), run.output, run.workspace, build=run.build))
    return found.returned, found.output


def verdict(chosen, key, signed, signature):
    return call(chosen, 1, chosen.verifying_key(key), signed, len(signed), signature)[1][0]
