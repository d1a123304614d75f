"""What the export needs to know of one stage."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property

from cyclescout.export.choice import ChosenRow
from cyclescout.export.sources import library_files
from cyclescout.native.calls import symbols_in


class Interface(ABC):
    """The templates read its attributes."""

    def __init__(self, chosen: ChosenRow) -> None:
        self.name, self.row, self.choices = chosen.stage.name, chosen.row, chosen.choices
        self.identifier = chosen.identifier
        self.symbol, self.prefix = f"cyclescout_stage_{chosen.identifier}", f"stage_{chosen.identifier}_"
        self.table, self.run = chosen.task.table(chosen.configuration), chosen.task.run(chosen.configuration)
        self.stored_bytes = chosen.task.stored_bytes(chosen.configuration)

    @cached_property
    def library(self) -> dict[str, str]:
        """The library's files that it needs, by path."""
        return library_files(self.run.part, self.library_symbols())

    def library_symbols(self) -> Iterator[str]:
        yield self.run.call.routine
        yield from symbols_in(self.table)

    @property
    @abstractmethod
    def entry(self) -> str:
        """The function that a user calls for the raw operation."""

    @property
    @abstractmethod
    def table_symbol(self) -> str: ...

    @property
    @abstractmethod
    def answer(self) -> bytes:
        """What its known-answer case must output."""

    @property
    @abstractmethod
    def workspace_bytes(self) -> int: ...

    @property
    @abstractmethod
    def case_words(self) -> int:
        """How much of the cases' shared memory it takes."""

    @property
    @abstractmethod
    def shared_templates(self) -> list[str]:
        """Those that are the same for every stage, and keep their own path."""

    @property
    @abstractmethod
    def own_templates(self) -> Mapping[str, str]:
        """Those that are rendered for this stage, by the path that they get."""
