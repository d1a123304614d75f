import codecs
import re
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from cyclescout.common.errors import InputError
from cyclescout.native.targets import Target, builtin_targets, load_target, target_from_table, timing_check, with_fields

_ROOT = Path(__file__).parents[3]
_CHILD = 'extends = "ibex"\nclock_hz = 50_000_000\n\n[timing]\nmul = { latency = 5 }\n'


@pytest.fixture
def saved(tmp_path):
    def save(content, name="mine.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def test_each_built_in_target_says_how_far_it_is_checked():
    checked = {target.name: target.provenance.checked for target in builtin_targets() if target.provenance.source}
    assert checked == {
        **dict.fromkeys(("handset", "4w-base", "4w", "4w-plus", "8w-plus", "dataflow"), "illustrative"),
        **dict.fromkeys(("picorv32", "ibex"), "rtl"),
        **dict.fromkeys(("cortex-m0", "cortex-m0plus", "cortex-m3", "cortex-m4", "cortex-m4f"), "manual"),
        **dict.fromkeys(("stm32f4", "hazard3", "nrf52840", "rp2040", "rp2350-riscv", "stm32l4"), "manual"),
        **dict.fromkeys(("cortex-m33", "cortex-m7", "rp2350", "stm32u5", "stm32h7"), "published"),
        **dict.fromkeys(("esp32-c3", "esp32-c3-core"), "published"),
    }


def test_a_core_offers_what_its_instructions_and_its_timing_allow():
    cores = [load_target(f"cortex-{name}") for name in ("m0", "m3", "m4", "m4f", "m33", "m7")]

    def offering(capability):
        return [core.name.removeprefix("cortex-") for core in cores if core.offers([capability])]

    assert offering("umaal") == offering("dsp") == ["m4", "m4f", "m33", "m7"]
    assert offering("fpu-registers") == ["m4f", "m33", "m7"]
    assert offering("uniform-reads") == ["m0", "m3", "m4", "m4f", "m33"]
    assert not with_fields(load_target("ibex"), {"isa": "rv32ic"}).offers(["compressed", "multiply"])


def test_a_file_keeps_what_it_does_not_change(saved):
    target = load_target(saved(_CHILD))
    assert (target.name, target.isa, target.clock_hz) == ("mine", "rv32im", 50_000_000)
    assert (target.timing["mul"].cycles, target.timing["mul"].latency, target.timing["mulh"].cycles) == (3, 5, 4)


def test_a_changed_core_does_not_inherit_the_claim_to_be_checked(saved):
    assert load_target(saved(_CHILD)).provenance.checked == "illustrative"
    assert load_target(saved('extends = "ibex"\nclock_hz = 5000\noptimisation = "-Os"')).provenance.checked == "rtl"
    assert load_target(saved(_CHILD + '[provenance]\nchecked = "manual"')).provenance.source == ""


@pytest.mark.parametrize("parent", ["cores/base.toml", "cores/base", "cores\\\\base.toml"])
def test_a_parent_file_is_found_beside_its_child(saved, parent):
    saved(_CHILD, "cores/base.toml")
    target = load_target(saved(f'extends = "{parent}"\ncode_in = "ram"'))
    assert (target.name, target.clock_hz, target.code_in) == ("mine", 50_000_000, "ram")


def test_a_file_may_have_the_name_of_the_built_in_that_it_extends(saved):
    assert load_target(saved(_CHILD, "ibex.toml")).clock_hz == 50_000_000


def test_a_cycle_of_extends_is_spelt_out(saved):
    saved('extends = "a.toml"', "b.toml")
    with pytest.raises(InputError, match=r"cycle: a\.toml -> b\.toml -> a\.toml"):
        load_target(saved('extends = "b.toml"', "a.toml"))


def test_a_table_may_extend_built_ins_only(saved):
    assert target_from_table({"name": "fast", "extends": "stm32f4", "clock_hz": 10**8}).flash.wait_states == 3
    with pytest.raises(InputError, match="extends: Unknown target"):
        target_from_table({"name": "mine", "extends": str(saved(_CHILD))})


def test_a_stored_target_comes_back_whole():
    for target in builtin_targets():
        assert target_from_table(target.model_dump(mode="json", exclude_none=True)) == target


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("timing.mul.latency = -1", r"timing\.mul\.latency: expected greater than or equal to 1 \(got -1\)"),
        ("timing.mul = { cycles = 3, latency = 2 }", "latency to be at least cycles"),
        ("timing.mul.fastest = 9", "fastest to be at most cycles"),
        ("timing.mul.cycles = 1.5", "timing.mul.cycles: expected a valid integer"),
        ("timing.mul = 3", "timing: expected a table for mul"),
        ("timing.alu.taken = 2", "timing.alu.taken: this key is only for branch"),
        ("timing.mulhu.latency = 2", "Did you mean 'mulh'"),
        ('isa = "xtensa"', "Unknown instruction set 'xtensa'.*rv32im"),
        ('isa = "armv7-m"', "armv7-m instruction class 'shift'"),
        ('pairing.apart = [["load", "stor"]]', "pairing.apart: .*Did you mean 'store'"),
        ('predictor = { kind = "counters", miss_penalty = 3, early_flags = 2 }', "both early_miss_penalty and"),
        ("flash.wait_states = -2", "flash.wait_states: expected greater"),
        ("flash.line_bytes = 24", "power of two"),
        ("flash.waitstates = 1", "Did you mean 'wait_states'"),
        ("data_cache = { size_bytes = 48, ways = 2 }", "multiple of line_bytes times ways"),
        ("energy_pj_per_cycle = nan", "energy_pj_per_cycle"),
        ('optimisation = "O2 -fplugin=x"', "optimisation: expected 'O0'"),
        ('gcc = "/bin/sh"', "unknown key 'gcc'"),
    ],
)
def test_a_bad_field_is_named(saved, text, message):
    with pytest.raises(InputError, match=message):
        load_target(saved(f'extends = "ibex"\n{text}'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('extends = "ibx"', "Did you mean 'ibex'"),
        ('extends = "gone.toml"', "Cannot read .*gone.toml"),
        ("extends = 3", "expected the name of a target"),
        ('extend = "ibex"', "Did you mean 'extends'"),
        ('isa = "rv32i"\nclock_hz = 1000\ntiming.alu.cycles = 1', "expected a cost for shift, load"),
    ],
)
def test_a_file_without_a_sound_parent_or_a_whole_table_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        load_target(saved(text))


@pytest.mark.parametrize(
    "content", [codecs.BOM_UTF8 + _CHILD.replace("\n", "\r\n").encode(), _CHILD.encode("utf-16")], ids=["BOM", "UTF-16"]
)
def test_a_file_saved_on_windows_is_the_same_target(saved, content):
    assert load_target(saved(content)) == load_target(saved(_CHILD))


def test_changed_fields_win_over_inherited_ones_that_they_contradict():
    faster = with_fields(load_target("ibex"), {"timing.mul.latency": 1, "flash.wait_states": 2})
    slower = with_fields(load_target("handset"), {"timing.mul.cycles": 7})
    assert (faster.timing["mul"].cycles, faster.timing["mulh"].cycles, faster.flash.wait_states) == (1, 4, 2)
    assert (slower.timing["mul"].cycles, slower.timing["mul"].latency) == (7, 7)


@pytest.mark.parametrize("field", ["flash.waits", "clock_hz.x", "timing", "extends", ""])
def test_an_unknown_dotted_field_is_refused(handset, field):
    with pytest.raises(InputError, match="Target 'handset'"):
        with_fields(handset, {field: 1})


def test_the_examples_in_the_docs_are_valid(saved):
    examples = re.findall(r"```toml\n(.*?)```", (_ROOT / "docs" / "targets.md").read_text(), re.DOTALL)
    assert examples
    assert {load_target(saved(example)).name for example in examples} == {"mine"}


def test_a_check_belongs_to_the_timing_and_not_to_the_text(saved):
    text = (files("cyclescout.native.targets") / "builtin/ibex.toml").read_text()
    edited = text.replace("mul = { cycles = 3 }", "mul = { cycles = 1 }")
    assert timing_check(load_target(saved(text.replace("100_000_000", "50_000_000")))) == "rtl"
    copy = load_target(saved(edited))
    assert (copy.provenance.checked, timing_check(copy)) == ("illustrative", "illustrative")
    assert "Verilator" not in copy.provenance.source
    assert timing_check(load_target(saved(edited.replace("Verilator", "our own bench")))) == "declared rtl"
    stored_by_an_earlier_release = Target.model_validate(tomllib.loads(edited))
    assert timing_check(stored_by_an_earlier_release) == "illustrative"
