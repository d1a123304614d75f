"""The library's own entry point and table, for any space."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from cyclescout.export.definitions import Definitions
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.sources import includes_of
from cyclescout.native.calls import Argument, Call, symbols_in


@dataclass(frozen=True)
class Case:
    definitions: str
    prelude: list[str]
    call: str


class PlainInterface(Interface):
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
        return self.run.workspace.size_bytes if self.run.workspace else 0

    @property
    def case_words(self) -> int:
        return self.workspace_bytes // 4 + 1

    @property
    def shared_templates(self) -> list[str]:
        return []

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"include/{self.symbol}.h": "stages/plain.h.j2",
            f"src/stages/{self.identifier}.c": "stages/plain.c.j2",
            f"test/{self.prefix}case.c": "stages/plain_case.c.j2",
        }

    @cached_property
    def _header_texts(self) -> dict[str, str]:
        """A header without a guard is the body of a variant, and declares nothing for others."""
        guarded = re.compile(r"^#ifndef (\w+_H)\n#define \1$", re.MULTILINE)
        return {path: text for path, text in self.library.items() if guarded.search(text)}

    @property
    def headers(self) -> list[str]:
        """Those that no other includes."""
        inner = {each for path, text in self._header_texts.items() for each in includes_of(path, text)}
        return [path for path in self._header_texts if path not in inner]

    @property
    def table_definitions(self) -> str:
        definitions = Definitions("".join(self._header_texts.values()), self.prefix)
        definitions.define(self.table, self.symbol, is_static=False)
        return str(definitions)

    @cached_property
    def case(self) -> Case:
        run = self.run
        own_tables = (each for each in run.call.arguments if getattr(each, "c_type", None) == self.table.c_type)
        known: dict[Argument, str] = dict.fromkeys(own_tables, f"&{self.symbol}")
        known |= {run.output: "(void *)output", run.workspace: "(void *)cyclescout_memory"}
        definitions = Definitions("".join(self._header_texts.values()), "given_", known)

        def statement(call: Call) -> str:
            return f"{call.routine}({', '.join(definitions.expression(each, 'argument') for each in call.arguments)});"

        *prelude, call = map(statement, (*run.prelude, run.call))
        return Case(str(definitions), prelude, call)
