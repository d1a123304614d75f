from math import prod

import pytest

from cyclescout.common.errors import InputError, MismatchError
from cyclescout.explorer import Options, load_target, simulate
from cyclescout.explorer.study import kernels
from cyclescout.explorer.study.kernels import kernel_titles
from cyclescout.explorer.study.options import StudyOptions
from cyclescout.explorer.study.running import run_study
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockCipher
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import with_fields
from tests.support.studies import ODD_NAME, OPTIONS, small_study


@pytest.fixture(scope="module")
def study():
    return small_study()[1]


def test_a_machine_gets_the_fastest_variant_that_it_can_run(study):
    target = load_target("4w")
    simulator, variants = Simulator(target), kernels.load_kernel("idea", OPTIONS).variants
    cycles = {variant.config: simulator.simulate(variant.run).cycles for variant in variants}
    base, extended = study.kernels[0].on("4w-base"), study.kernels[0].on("4w")
    assert extended.config == min(cycles, key=cycles.get)
    assert extended.cycles == pytest.approx(min(cycles.values()), rel=0.005)
    assert "mulmod" in extended.config
    assert "mulmod" not in base.config
    assert extended.speed_up == base.cycles / extended.cycles


def test_only_key_set_up_is_left_out_of_what_simulate_counts():
    found = run_study([], "ibex", StudyOptions(kernels=("rc6",), message_bytes=256)).kernels[0].on("ibex")
    whole = simulate("bulk", "ibex", "rc6", found.config, Options(settings={"message_bytes": 256}))
    apart = sum(whole.cycles_by_routine[name] for name in ("cs_block_message", "cs_rc6_key"))
    assert found.cycles == whole.cycles - apart
    assert found.bottlenecks == ()
    assert found.gain_of("rotate").before.cycles == found.cycles > found.gain_of("rotate").after.cycles


def test_an_instruction_helps_the_kernel_that_has_its_operation(study):
    idea, rc6 = (kernel.on("4w-base") for kernel in study.kernels)
    assert idea.gain_of("mulmod").speed_up > 1.2
    assert rc6.gain_of("mulmod") is None
    assert rc6.gain_of("rotate").before == study.kernels[1].without_rotates
    assert rc6.gain_of("rotate").speed_up == rc6.speed_up_over_no_rotates > 1.05
    assert "MULMOD buys most" in study.answer[0]
    assert "IDEA" in study.answer[0]


def test_rotates_reach_the_kernels_that_are_written_in_lanes():
    found = run_study([], "4w-base", StudyOptions(kernels=("md5", "sha512", "serpent"), message_bytes=128))
    md5, sha512, serpent = (kernel.on("4w-base") for kernel in found.kernels)
    assert md5.mix["rotates"] >= 3 * 64
    assert sha512.mix["rotates"] >= 2 * (80 * 6 + 64 * 4)
    assert serpent.mix["rotates"] == 8 * 31 * 6
    assert min(each.gain_of("rotate").speed_up for each in (md5, sha512, serpent)) > 1.05


def test_rotates_get_no_credit_for_the_short_multiplier(study):
    base, extended = (study.kernels[1].on(name).gain_of("rotate") for name in ("4w-base", "4w"))
    saved_by_the_multiplier = base.after.cycles - extended.after.cycles
    assert base.before.cycles - extended.before.cycles == pytest.approx(saved_by_the_multiplier, rel=0.02)


def test_a_cramped_window_is_named_as_the_limit_and_nothing_beats_dataflow(study):
    for kernel in study.kernels:
        cramped, unlimited = kernel.on(ODD_NAME), kernel.on("dataflow")
        assert (cramped.limited_by, unlimited.limited_by) == ("window", "dependences")
        assert {each.cycles for each in unlimited.bottlenecks} == {unlimited.cycles}
        for found in kernel.findings:
            assert unlimited.cycles <= found.dataflow_cycles <= min(each.cycles for each in found.bottlenecks)
            assert found.dataflow_cycles <= found.cycles
    assert any("held back most by the size of the window" in paragraph for paragraph in study.answer)


def test_the_mix_counts_the_multiplications_and_rotations_of_the_specifications(study):
    idea, rc6 = (kernel.on("4w") for kernel in study.kernels)
    assert idea.mix["multiplies"] == (8 * 4 + 2) * OPTIONS.message_bytes // 8
    assert (rc6.mix["multiplies"], rc6.mix["rotates"]) == tuple(20 * n * OPTIONS.message_bytes // 16 for n in (2, 4))
    assert sum(rc6.mix.values()) == rc6.instructions
    assert rc6.predictability.data_percent < rc6.predictability.all_percent


def test_the_means_are_over_the_kernels(study):
    ratios = [kernel.on("4w").speed_up for kernel in study.kernels]
    mean = study.target_named("4w").mean_speed_up
    assert (mean.geometric, mean.arithmetic) == pytest.approx((prod(ratios) ** 0.5, sum(ratios) / 2))


def test_multiply_accumulate_speeds_up_exponentiation_on_an_in_order_core():
    study = run_study([], "ibex", StudyOptions(kernels=("modexp",), bits=512))
    found = study.kernels[0].on("ibex")
    assert [gain.instruction for gain in found.gains] == ["mac", "all"]
    assert "mac" in found.gains[0].after.config
    assert found.gains[0].speed_up > 1.2
    assert "xbox" not in study.targets[0].tried


def test_an_arm_core_gets_its_cycles_alone():
    study = run_study([], "cortex-m4", StudyOptions(kernels=("rc6",), message_bytes=64))
    found = study.kernels[0].on("cortex-m4")
    assert (found.gains, found.bottlenecks, found.mix) == ((), (), {})
    assert study.answer == (f"On cortex-m4, RC6 takes {found.cycles:,} simulated cycles.",)


def test_an_output_that_is_not_the_oracles_stops_the_study(monkeypatch):
    monkeypatch.setattr(BlockCipher, "expected", lambda primitive, message: bytes(len(message.data)))
    with pytest.raises(MismatchError, match="rc6"):
        run_study([], "ibex", StudyOptions(kernels=("rc6",), message_bytes=64))


def test_every_kernel_has_a_portable_variant_and_two_different_answers():
    for name in kernel_titles():
        variants = kernels.load_kernel(name, StudyOptions(message_bytes=16, bits=512)).variants
        portable = next(variant for variant in variants if not variant.needs)
        assert None is not portable.run.expected != portable.contrast.expected


def test_kernels_are_named_as_people_type_them():
    assert StudyOptions(kernels=("Rijndael", "AES", "modexp")).kernels == ("aes", "modexp")
    assert len(StudyOptions(kernels=("ciphers", "idea")).kernels) == 8


def test_two_machines_of_one_name_are_refused():
    with pytest.raises(InputError, match="Two different targets are called '4w'"):
        run_study(["4w", with_fields(load_target("4w"), {"out_of_order.window": 8})])
