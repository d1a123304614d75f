"""Stored measurements."""

from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.results import Stored
from cyclescout.explorer import Measurement


class StoredMeasurement(Stored[Measurement]):
    KIND, PACKER = "measurement", Packer(Measurement)

    @staticmethod
    def headline_of(result: Measurement) -> str:
        return result.verdict.headline
