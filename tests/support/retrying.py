"""A made-up task whose time varies: a hash that takes one or three blocks more for each rejected round."""

from cyclescout.explorer import Workload
from cyclescout.explorer.pipeline.costing.rounds import Rejection, Rounds
from cyclescout.families.ciphers.spaces.primitives.task import SymmetricTask

FIRST_BYTES = 128
CHANCE_BY_EXTRA_BYTES = {64: 0.5, 192: 0.25}


class RetryingHash(SymmetricTask):
    def rounds(self, configuration):
        runs = self.runs_by_length(configuration, [FIRST_BYTES + extra for extra in (0, *CHANCE_BY_EXTRA_BYTES)])
        rejections = (Rejection(chance, runs[FIRST_BYTES + extra]) for extra, chance in CHANCE_BY_EXTRA_BYTES.items())
        return Rounds(runs[FIRST_BYTES], tuple(rejections))


def hashing(message_bytes=FIRST_BYTES, name="hash"):
    stage = {"name": name, "space": "sha256", "message_bytes": message_bytes}
    return Workload.model_validate({"name": "made-up", "stages": [stage]})


def retrying(monkeypatch):
    """Its stage has a name of its own, which keeps its traces apart in the cache."""
    monkeypatch.setattr("cyclescout.families.ciphers.spaces.primitives.SymmetricTask", RetryingHash)
    return hashing(name="retry")
