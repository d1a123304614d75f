from cyclescout.common.cache import FileCache
from cyclescout.explorer import Options, load_workload
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.pipeline.costing.traced import StageTracer


def stored_traces(folder):
    return {path.name: path.read_bytes() for path in (folder / "traces").iterdir() if not path.suffix}


def test_stages_traced_ahead_are_stored_as_if_each_were_traced_alone(tmp_path):
    stages = list_candidates(load_workload("ssl-handset"), Options(seed=5))
    alone, ahead = (StageTracer(FileCache(tmp_path / name), exact=False) for name in ("alone", "ahead"))
    # The cache has the middle one, so what was started for it is dropped.
    ahead.traced(stages[1])
    for place, stage in enumerate(stages):
        alone.traced(stage)
        ahead.traced(stage, stages[place + 1 :])
    assert len(set(stored_traces(tmp_path / "alone").values())) == len(stages)
    assert stored_traces(tmp_path / "ahead") == stored_traces(tmp_path / "alone")
