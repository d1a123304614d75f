import json
from itertools import product

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import Options, explore, load_target, simulate
from cyclescout.explorer.spaces import SPACES
from cyclescout.native.toolchain.firmware import library_image

AXES = {"limb_bits": [32], "product": ["schoolbook"], "reduction": ["montgomery"], "crt": ["garner"]}


def explored(target="ibex", **options):
    return explore("rsa", target, Options(**{"bits": 1024, "axes": AXES, "verify": 0} | options))


@pytest.fixture(scope="module")
def free():
    return explored()


@pytest.fixture(scope="module")
def smallest():
    return explored(objective="code").footprint


def test_unsafe_rows_are_left_out_unless_asked_for_and_a_weak_key_hides_none(free):
    def protections(stage):
        return {(row.parameters["timing"], row.parameters["check"]) for row in stage.ranking}

    public, private = free.stages
    assert protections(private) == {("constant", "yes")}
    assert ("variable", "no") in protections(public)
    assert ("variable", "no") in protections(explored(include_unsafe=True).stages[1])
    assert all(not row.deployable and "too weak" in row.warnings[0] for row in private.ranking)
    with pytest.raises(InputError, match="Only unsafe rows are left for stage private"):
        explored(axes=AXES | {"timing": ["variable"]})


def test_a_limit_on_ram_leaves_the_fastest_row_that_keeps_it_once_linked(free):
    limit, everything = free.footprint.shipped_ram_bytes - 1, free.stages[1].ranking
    result = explored(max_ram_bytes=limit)
    private, footprint = result.stages[1], result.footprint
    assert footprint.fits
    assert footprint.ram_bytes < footprint.shipped_ram_bytes <= limit
    # Linking adds the open key and a few frames, which differ a little from row to row.
    room, kept = limit - (footprint.shipped_ram_bytes - footprint.ram_bytes), [row.config for row in private.ranking]
    assert kept == [row.config for row in everything if row.config in kept]
    assert {row.config for row in everything if row.ram_bytes <= room - 32} <= set(kept)
    assert max(row.ram_bytes for row in private.ranking) <= room + 32
    assert private.over_limits_count == len(everything) - len(kept) > 0


def test_a_deadline_leaves_room_for_the_models_error(free):
    fastest = free.stages[1].winner.estimated_time_ms
    assert free.footprint.margin_percent > 0
    assert not explored(deadline_ms=fastest).footprint.fits
    roomy = explored(deadline_ms=1.05 * fastest, verify=1)
    assert roomy.footprint.fits
    assert roomy.milliseconds(roomy.stages[1].winner.simulated_cycles) <= roomy.footprint.longest_ms <= 1.05 * fastest


def test_stages_share_their_code_under_one_budget(free):
    separately = sum(stage.winner.code_bytes for stage in free.stages)
    assert max(stage.winner.code_bytes for stage in free.stages) < free.footprint.code_bytes < separately

    budget = free.footprint.shipped_code_bytes - 1
    result = explored(max_code_bytes=budget)
    assert result.footprint.fits
    assert result.footprint.code_bytes < result.footprint.shipped_code_bytes <= budget
    room, pairs = free.footprint.code_bytes - 1, product(*(stage.ranking for stage in free.stages))
    unshared = min(one.cycles + other.cycles for one, other in pairs if one.code_bytes + other.code_bytes <= room)
    assert free.totals.adaptive < sum(stage.winner.estimated_cycles for stage in result.stages) < unshared


def test_if_nothing_fits_the_nearest_row_wins_and_names_the_limit(free):
    result = explored(max_ram_bytes=100, max_code_bytes=10**6)
    winner, footprint = result.stages[1].winner, result.footprint
    assert winner.ram_bytes == min(row.ram_bytes for row in free.stages[1].ranking)
    assert winner.broken_limits == (f"{footprint.shipped_ram_bytes:,} bytes of RAM are over the limit of 100.",)
    assert (footprint.fits, footprint.broken_limits) == (False, winner.broken_limits)


def test_winners_that_fit_alone_but_not_together_are_reported(smallest):
    least = smallest.shipped_code_bytes
    result = explored(max_code_bytes=least - 1)
    assert result.footprint.broken_limits == (f"{least:,} bytes of code are over the limit of {least - 1:,}.",)
    assert explored(max_code_bytes=least).footprint.fits


def test_under_a_budget_that_no_row_keeps_the_winners_are_the_smallest_set_and_no_row_is_hidden(free, smallest):
    result = explored(max_code_bytes=100)
    assert result.footprint.code_bytes == smallest.code_bytes
    assert [len(stage.ranking) for stage in result.stages] == [len(stage.ranking) for stage in free.stages]


def test_each_objective_wins_on_its_own_measure(free, smallest):
    by_ram = explored(objective="ram").stages[1].ranking
    assert [(row.ram_bytes, row.cycles) for row in by_ram] == sorted((row.ram_bytes, row.cycles) for row in by_ram)
    assert smallest.code_bytes < free.footprint.code_bytes
    frugal = load_target("ibex").model_copy(update={"energy_pj_per_cycle": 20.0})
    assert explored(frugal, objective="energy").stages[1].winner.config == free.stages[1].winner.config
    with pytest.raises(InputError, match="has no energy figure"):
        explored(frugal.model_copy(update={"energy_pj_per_cycle": None}), objective="energy")


def test_least_ram_under_a_budget_of_code_is_least_for_the_hungriest_stage(smallest):
    budget = smallest.shipped_code_bytes + 300
    found = explored(objective="ram", max_code_bytes=budget).footprint
    assert found.fits
    assert not explored(max_code_bytes=budget, max_ram_bytes=found.shipped_ram_bytes - 1).footprint.fits


def test_the_saving_against_today(free):
    result = explored(today={"private": 4 * free.stages[1].winner.cycles})
    assert [stage.saving_against_today_percent for stage in result.stages] == [None, 75]
    assert result.totals.today is None
    with pytest.raises(InputError, match="Unknown stage 'sign'"):
        explored(today={"sign": "1s"})


def test_only_verified_rows_have_a_verdict_on_constant_time():
    public, private = explored(verify=1).stages
    assert {row.constant_time for row in public.ranking} == {"no-secret"}
    assert {(row.simulated_cycles is not None, row.constant_time) for row in private.ranking} == {
        (True, "passed"),
        (False, "untested"),
    }


def test_the_test_catches_a_sliding_window():
    axes = AXES | {"exponentiation": ["sliding5"], "timing": ["constant"]}
    winner = explored(axes=axes, include_unsafe=True, verify=1).stages[1].winner
    assert winner.constant_time == "failed"
    assert "the branches of" in winner.warnings[-1]


def test_the_test_catches_a_users_multiplier_that_ends_early(free, tmp_path):
    (tmp_path / "early.toml").write_text('extends = "ibex"\n[timing]\nmul = { cycles = 3, fastest = 1 }\n')
    config, options = free.stages[1].winner.config, Options(bits=512)
    usual, early = (
        simulate("rsa", target, "private", config, options, test_constant_time=True)
        for target in ("ibex", tmp_path / "early.toml")
    )
    assert (usual.constant_time, early.constant_time) == ("passed", "failed")
    assert "the cycles of" in early.leak


def test_on_the_cortex_m3_rows_with_umull_fail_and_give_way():
    axes = {"product": ["schoolbook"], "reduction": ["montgomery"], "crt": ["garner"], "exponentiation": ["window4"]}
    private = explored("cortex-m3", bits=512, axes=axes, verify=1).stages[1]
    fastest = min(private.ranking, key=lambda row: row.estimated_cycles)
    assert (fastest.constant_time, private.winner.constant_time) == ("failed", "passed")
    assert "the cycles of" in fastest.warnings[-1]

    target = load_target("cortex-m3")
    image = library_image(target, SPACES["modern"].build)

    def multiplies_long(row):
        costliest = image.by_name[private.call_graphs[row.program][0].routine]
        code = target.instruction_set.decode(image.read(costliest.address, costliest.size_bytes), costliest.address)
        return any(each.timing_class in ("mul_long", "mla_long") for each in code)

    assert (multiplies_long(fastest), multiplies_long(private.winner)) == (True, False)


def test_the_command_takes_limits_as_people_type_them_and_shows_the_front(cyclescout, free):
    axes = [f"--axis={name}={values[0]}" for name, values in AXES.items()]
    limits = ("--max-ram", "2K", "--deadline-ms", "1", "--today", "private=1.5s", "--verify", "0")
    finished = cyclescout("explore", "rsa", "--target", "ibex", "--bits", "1024", *axes, *limits)
    printed = " ".join(finished.stdout.split())
    assert "Nothing fits the limits" in printed
    assert "you have today" in printed

    stored = json.loads(cyclescout("list", "--json").stdout)[0]["id"]
    whole, front = (json.loads(cyclescout("show", stored, *more, "--json").stdout) for more in ((), ("--front", "ram")))
    assert whole["provenance"]["options"]["max_ram_bytes"] == 2048
    points, kept = (
        {(row["estimated_cycles"], row["ram_bytes"]) for row in each["stages"][1]["ranking"]} for each in (whole, front)
    )
    beaten = {one for one in points for other in points - {one} if other[0] <= one[0] and other[1] <= one[1]}
    assert kept == points - beaten


def test_a_deadline_on_a_machine_with_no_window_is_held_against_the_simulation():
    def on_dataflow(deadline_ms):
        settings = {"primitive": "rc6", "mode": "ecb"}
        return explore("bulk", "dataflow", Options(settings=settings, deadline_ms=deadline_ms))

    winner = on_dataflow(None).stages[0].winner
    assert not winner.is_modelled
    simulated_ms = 1000 * winner.simulated_cycles / load_target("dataflow").clock_hz
    assert on_dataflow(2 * simulated_ms).footprint.fits
    assert on_dataflow(simulated_ms / 2).footprint.broken_limits[0].startswith("0.000")
