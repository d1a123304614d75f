"""Stored studies."""

from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.results import Stored
from cyclescout.explorer.study.results import Study


class StoredStudy(Stored[Study]):
    KIND, PACKER = "study", Packer(Study)

    @staticmethod
    def headline_of(result: Study) -> str:
        return result.answer[0]
