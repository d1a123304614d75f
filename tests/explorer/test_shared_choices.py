"""What stages must agree on. The expected winners come from exploring each value by itself."""

import pytest
from pydantic import ValidationError

from cyclescout.explorer import InputError, Options, Workload, explore
from cyclescout.export import export_c

HASHES = ["md5", "sha256"]


def sealing(**keys):
    stages = [{"name": f"seal-{size}", "space": "aes-gcm", "message_bytes": size} for size in (16, 1024)]
    return Workload.model_validate({"name": "sealing", "stages": stages, **keys})


def hashing(also=("best",)):
    stages = [{"name": name, "space": name, "when": {"hash": [*also, name]}} for name in HASHES]
    stages.append({"name": "always", "space": "sha256", "message_bytes": 64})
    settings = {"hash": {"default": "best", "choices": ["best", *HASHES]}}
    return Workload.model_validate({"name": "hashing", "settings": settings, "shared": ["hash"], "stages": stages})


def test_stages_that_would_differ_on_an_axis_take_the_value_that_is_best_for_both():
    values = ["multiply", "table4", "table8"]

    def explored(workload, ghash=values):
        return explore(workload, "ibex", Options(verify=0, axes={"ghash": ghash}))

    assert len({stage.winner.parameters["ghash"] for stage in explored(sealing()).stages}) == 2
    alone = sorted((explored(sealing(), [value]).totals.adaptive, value) for value in values)
    result = explored(sealing(shared=["ghash"]))
    assert [(choice.cycles, choice.values["ghash"]) for choice in result.shared_choices] == alone
    assert result.totals.adaptive == alone[0][0]
    assert {row.parameters["ghash"] for stage in result.stages for row in stage.ranking} == {alone[0][1]}
    assert [stage.over_limits_count for stage in result.stages] == [0, 0]
    assert f"They share ghash={alone[0][1]}." in result.verdict.answer


def test_the_best_value_of_a_setting_brings_its_own_stages_and_may_be_shipped():
    result, chosen = (explore(hashing(), "ibex", Options(settings={"hash": name})) for name in ("best", "sha256"))
    assert [stage.name for stage in result.stages] == [used.stage for used in result.inputs] == ["sha256", "always"]
    assert (result.totals, result.footprint) == (chosen.totals, chosen.footprint)
    best, faster = result.shared_choices
    assert (best.values, faster.deployable, faster.cycles < best.cycles) == ({"hash": "sha256"}, False, True)
    assert result.verdict.answer[2].endswith("and must not be shipped.")
    assert chosen.shared_choices == ()
    assert not any("md5" in path for path in export_c(result).files)


def test_a_choice_that_fits_comes_before_one_that_may_be_shipped_but_does_not():
    sha256_ms = (free := explore(hashing(), "ibex")).milliseconds(free.totals.adaptive)
    result = explore(hashing(), "ibex", Options(max_total_ms=0.9 * sha256_ms))
    assert [(choice.values["hash"], choice.fits) for choice in result.shared_choices] == [
        ("md5", True),
        ("sha256", False),
    ]
    assert (result.stages[0].winner.basis, result.verdict.standing) == ("simulated", "not-deployable")


def test_a_stage_that_best_leaves_out_is_refused():
    with pytest.raises(InputError, match="Stage md5 runs with hash=md5"):
        explore(hashing(also=()), "ibex")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [({"shared": ["suite"]}, "expected an axis"), ({"shared": ["ghash"], "rivals": {"a": ["seal-16"]}}, "rivals")],
)
def test_what_cannot_be_shared_is_refused(keys, cause):
    with pytest.raises(ValidationError, match=cause):
        sealing(**keys)
