from random import Random

import pytest

from cyclescout.families.curves.fields import P256, P384, P25519
from cyclescout.native.calls import Buffer, Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target
from scripts.kernels.core.choices import Choices, search
from scripts.kernels.core.program import BoundError, Value
from scripts.kernels.machines.riscv import Rv32
from scripts.kernels.machines.thumb1 import Thumb1
from scripts.kernels.machines.thumb2 import Umaal
from scripts.kernels.numbers import chains
from scripts.kernels.numbers.columns import Columns
from scripts.kernels.numbers.products import add_product
from scripts.kernels.outputs import Outputs, load_plans
from tests.support.fields import ASSEMBLY_BY_TARGET, Bench, check_arithmetic, linked_assembly


@pytest.fixture(scope="module")
def outputs():
    return Outputs(load_plans())


@pytest.fixture(scope="module")
def careless_outputs(outputs):
    """A tenth of all decisions are taken at random."""
    random, plans = Random(1), {}
    for key, kernel in outputs.kernels.items():
        kernel.cost(choices := Choices({}))
        names = [*choices.outline, *(name for name in choices.details if random.random() < 0.1)]
        plans[key] = {name: random.randrange(60) for name in names}
    return Outputs(plans)


def test_the_committed_files_are_current(outputs):
    stale = [path.name for path, text in outputs.texts.items() if path.read_text() != text]
    assert not stale, "run python -m scripts.kernels"
    assert load_plans().keys() <= outputs.kernels.keys()


@pytest.mark.parametrize("target_name", ASSEMBLY_BY_TARGET)
def test_any_plan_gives_a_right_kernel(target_name, careless_outputs):
    target = load_target(target_name)
    image, variants = linked_assembly(
        target, (P256, P384, P25519), ASSEMBLY_BY_TARGET[target_name], (), careless_outputs.texts
    )
    simulator = Simulator(target, image)
    for variant in variants:
        check_arithmetic(Bench(variant, simulator), Random(1), 10)


@pytest.mark.parametrize(
    ("target_name", "variant", "key"),
    [
        ("cortex-m4f", "umaal", "csi_p256_umaal_multiply for Umaal"),
        ("cortex-m4f", "umaal-fpu", "csi_p256_umaal_fpu_square for UmaalWithFpu"),
        ("cortex-m0plus", "thumb", "csi_thumb1_block_product for Thumb1"),
        ("ibex", "rv32", "csi_p256_rv32_multiply for Rv32"),
    ],
)
def test_the_generator_counts_the_cycles_that_the_simulator_does(target_name, variant, key, outputs):
    target, function = load_target(target_name), outputs.functions[key]
    image, _ = linked_assembly(target, (P256,), (variant,))
    # The pointer of an accumulator's kernel is no argument of C's, so a routine has to make the call.
    routine = "cs_p256_thumb_multiply" if variant == "thumb" else function.name.replace("csi_", "cs_")
    call = Call(routine, (Buffer(32), Buffer(32), Buffer(32)))
    account = Simulator(target, image, routine_prefix="cs").simulate(Run(call)).accounts[function.name]
    assert account.cycles / account.calls == pytest.approx(function.cycles, abs=1)


def test_the_search_finds_a_faster_plan_than_the_first(outputs):
    kernel = outputs.kernels["csi_thumb1_block_square for Thumb1"]
    assert kernel.cost(Choices(search(kernel.cost, {}, 100, Random(1)))) < kernel.cost(Choices({}))


@pytest.mark.parametrize("machine_type", [Thumb1, Umaal, Rv32])
def test_a_carry_may_be_dropped_only_if_the_bounds_rule_it_out(machine_type):
    machine = machine_type(Choices({}))
    assert machine.add(Value(2**31), Value(2**31 - 1))[1] is None
    machine.finish({})
    assert machine.add(Value(2**31), Value(2**31))[1]
    with pytest.raises(BoundError, match="never used"):
        machine.finish({})


def test_a_shift_may_not_come_between_a_carry_and_its_use_on_thumb_1():
    machine = Thumb1(Choices({}))
    total, _ = machine.add(Value(), Value())
    with pytest.raises(BoundError, match="overwrite a carry"):
        machine.shift("left", total, 1)


def test_a_result_must_fit_its_words():
    machine, number = Umaal(Choices({})), chains.any_number([Value(), Value()])
    with pytest.raises(BoundError, match="2 words cannot hold"):
        chains.add(machine, number, number, 2)
    columns = Columns(machine, 4)
    add_product(columns, number, number)
    add_product(columns, number, number)
    with pytest.raises(BoundError, match="4 words cannot hold"):
        columns.number()
    with pytest.raises(BoundError, match="may not be enough"):
        chains.reduced(machine, chains.subtract(machine, number, number, 3), 2**63)
