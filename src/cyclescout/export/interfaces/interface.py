"""What the export needs to know of one stage."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property

from cyclescout.export.choice import ChosenRow
from cyclescout.export.declarations import Declarations, read_declarations
from cyclescout.export.definitions import Definitions
from cyclescout.export.interfaces.psa_offer import PsaOffer
from cyclescout.export.key_packing import KeyLayout
from cyclescout.export.sources import includes_of, library_files
from cyclescout.native.calls import Argument, symbols_in

_GUARD = re.compile(r"^#ifndef (\w+_H)\n#define \1$", re.MULTILINE)


class Interface(ABC):
    """The templates read its attributes. They are looked for in a `templates` folder beside each of its classes."""

    header_parts: tuple[str, ...]
    readme_parts: tuple[str, ...]
    """Templates for `cyclescout.h` and `README.md`. Each stands once, with `stages` set to those that name it."""

    def __init__(self, chosen: ChosenRow) -> None:
        self.name, self.row, self.choices = chosen.stage.name, chosen.row, chosen.choices
        self.identifier, self.space = chosen.identifier, chosen.stage.space
        self.symbol, self.prefix = f"cyclescout_stage_{chosen.identifier}", f"stage_{chosen.identifier}_"
        self.table, self.run = chosen.task.table(chosen.configuration), chosen.task.run(chosen.configuration)
        self.needs = chosen.configuration.needs
        self.stored_bytes = chosen.task.stored_bytes(chosen.configuration)

    @cached_property
    def library(self) -> dict[str, str]:
        """The library's files that it needs, by path. They are of any family that the run's build has."""
        return library_files(self.run.build, self.library_symbols())

    def library_symbols(self) -> Iterator[str]:
        """Those that its own C names. What they reach comes with them."""
        yield self.run.call.routine
        yield from symbols_in(self.table)

    @property
    def headers(self) -> list[str]:
        """Those of the library that its C includes. One without a guard is the body of a variant."""
        guarded = {path: text for path, text in self.library.items() if _GUARD.search(text)}
        inner = {included for path, text in guarded.items() for included in includes_of(path, text, self.library)}
        return [path for path in guarded if path not in inner]

    @cached_property
    def declarations(self) -> Declarations:
        return read_declarations(self.library, self.headers)

    @property
    def table_expressions(self) -> Mapping[Argument, str]:
        """C that takes the place of some entries in its table."""
        return {}

    @property
    def table_definitions(self) -> str:
        definitions = Definitions(self.declarations, self.prefix, self.table_expressions)
        definitions.define(self.table, self.table_symbol, is_static=self.table_symbol != self.symbol)
        return str(definitions)

    @property
    def layout(self) -> KeyLayout | None:
        """How `cyclescout key pack` lays out a key for it, if it takes one that way."""
        return None

    @property
    def psa_offer(self) -> PsaOffer | None:
        """None if PSA Crypto has no use for it."""
        return None

    @property
    def uses_fpu(self) -> bool:
        """Whether it leaves data in the FPU's registers, which the stack's wipe then clears too."""
        return "fpu-registers" in self.needs

    @property
    def more_figures(self) -> dict[str, str]:
        """Rows for its table in the README."""
        return {}

    @property
    @abstractmethod
    def entry(self) -> str:
        """The function that a user calls for the raw operation."""

    @property
    def table_symbol(self) -> str:
        return f"{self.prefix}program"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        """The functions and constants that firmware names to use the stage: what a link starts from."""
        return self.entry, self.symbol

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        """The functions of its case, after `prepare`, that between them go as deep into the stack as firmware does.

        Each is `bool function(uint8_t *output)`.
        """
        return (f"{self.prefix}operate",)

    @property
    def timed_calls(self) -> Mapping[str, str]:
        """Public functions that do more than the raw operation, each with the function of its case that calls it."""
        return {}

    @property
    def wiping_calls(self) -> tuple[str, ...]:
        """The same, for every function that wipes the stack, whether firmware is expected to link it or not."""
        return self.shipped_calls

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        """The macros of `api/wipe.h` that its C passes to `cyclescout_wipe_frames`. `wiping_calls` reach each."""
        return ()

    @property
    def held_flash_bytes(self) -> int:
        """Constants that the user links beside the code, such as a packed key that is fixed."""
        return 0

    def held_ram_bytes(self, word_bytes: int) -> int:
        """What the caller must hold during a call, besides its data: the workspace, and any open key or context."""
        return self.workspace_bytes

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
        """Those that are the same for every stage, and keep their own path. They read `stages`, as parts do."""

    @property
    @abstractmethod
    def own_templates(self) -> Mapping[str, str]:
        """Those that are rendered for this stage, by the path that they get."""
