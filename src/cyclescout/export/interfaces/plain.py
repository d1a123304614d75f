"""The library's own entry point and table, for any space."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from cyclescout.export.definitions import Definitions
from cyclescout.export.interfaces.interface import Interface
from cyclescout.native.calls import Argument, Call, Record, symbols_in


@dataclass(frozen=True)
class Case:
    definitions: str
    prelude: list[str]
    call: str


class PlainInterface(Interface):
    header_parts: tuple[str, ...] = ("include/plain.h.part",)
    readme_parts: tuple[str, ...] = ("readme/plain.md.part",)
    raw_constants: tuple[str, ...] = ()
    """Those of the library that a caller of its entry point needs, if the headers have them."""

    def library_symbols(self) -> Iterator[str]:
        for call in (*self.run.prelude, self.run.call):
            yield call.routine
            yield from (name for argument in call.arguments for name in symbols_in(argument))

    @property
    def entry(self) -> str:
        return self.run.call.routine

    @property
    def table_symbol(self) -> str:
        return self.symbol

    @property
    def answer(self) -> bytes:
        assert self.run.expected is not None
        return self.run.expected

    @property
    def workspace_bytes(self) -> int:
        return self.raw_workspace_bytes

    @property
    def raw_workspace_bytes(self) -> int:
        return self.run.workspace.size_bytes if self.run.workspace else 0

    @property
    def case_words(self) -> int:
        return self.workspace_bytes // 4 + 1

    @property
    def shared_templates(self) -> list[str]:
        return ["include/cyclescout_raw.h.j2"]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"include/{self.symbol}.h": "stages/plain.h.j2",
            f"src/stages/{self.identifier}.c": "stages/plain.c.j2",
            f"test/{self.prefix}case.c": "stages/plain_case.c.j2",
        }

    @property
    def raw_declarations(self) -> list[str]:
        """All that a caller of the library's entry point needs."""
        routines = [call.routine for call in (*self.run.prelude, self.run.call)]
        return self.declarations.needed_for((*routines, self.table.c_type, *self.raw_constants))

    @cached_property
    def case(self) -> Case:
        run = self.run
        records = (argument for argument in run.call.arguments if isinstance(argument, Record))
        known: dict[Argument, str] = {
            record: f"&{self.symbol}" for record in records if record.c_type == self.table.c_type
        }
        known |= {run.output: "(void *)output", run.workspace: "(void *)cyclescout_memory"}
        definitions = Definitions(self.declarations, "given_", known)

        def statement(call: Call) -> str:
            arguments = (definitions.expression(argument, "argument") for argument in call.arguments)
            return f"{call.routine}({', '.join(arguments)});"

        *prelude, call = map(statement, (*run.prelude, run.call))
        return Case(str(definitions), prelude, call)
