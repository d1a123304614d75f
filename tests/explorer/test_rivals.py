"""The stages of `bulk` are rivals: a user takes one for each job."""

import pytest
from pydantic import ValidationError

from cyclescout.explorer import Options, Workload, explore, load_workload

JOBS = {"AEAD": ["aes-gcm", "chacha20-poly1305"], "hash": ["md5", "sha256"]}


@pytest.fixture(scope="module")
def workload():
    table = load_workload("bulk").model_dump(exclude_none=True)
    stages = [stage for stage in table["stages"] if any(stage["name"] in names for names in JOBS.values())]
    return Workload.model_validate(table | {"rivals": JOBS, "stages": stages})


def alone(primitive, **options):
    return explore("bulk", "ibex", Options(settings={"primitive": primitive}, verify=1, **options))


def test_limits_hold_for_each_rival_and_not_for_their_sum(workload):
    sizes = [alone(name).footprint.shipped_code_bytes for name in ("aes-gcm", "chacha20-poly1305", "sha256")]
    result = explore(workload, "ibex", Options(verify=1, max_code_bytes=max(sizes)))
    assert result.footprint.fits
    for name in ("aes-gcm", "chacha20-poly1305", "sha256"):
        own = result.stage_named(name)
        assert (own.winner.config, own.footprint) == (alone(name).stages[0].winner.config, alone(name).footprint)


def test_the_answer_is_the_best_for_each_job_that_may_be_shipped(workload):
    result = explore(workload, "ibex", Options(verify=1))
    assert result.stage_named("md5").winner.cycles < result.stage_named("sha256").winner.cycles
    assert result.verdict.headline == "On ibex, the best AEAD is chacha20-poly1305 and the best hash is sha256."
    assert result.totals.adaptive == alone("chacha20-poly1305").totals.adaptive
    assert "These must not be shipped, however fast: md5." in result.verdict.caveats


def test_a_job_for_which_nothing_fits_says_so(workload):
    limit_ms = 1.05 * alone("sha256").milliseconds(alone("sha256").totals.adaptive)
    result = explore(workload, "ibex", Options(verify=1, max_total_ms=min(limit_ms, 1.0)))
    assert result.verdict.answer[0].startswith("No AEAD fits the limits")


@pytest.mark.parametrize(
    ("rivals", "cause"), [({"hash": ["sha256"]}, "every stage once"), ({"a": ["sha3"]}, "Unknown")]
)
def test_rivals_name_every_stage_and_no_other(workload, rivals, cause):
    with pytest.raises(ValidationError, match=cause):
        Workload.model_validate(workload.model_dump(exclude_none=True) | {"rivals": rivals})
