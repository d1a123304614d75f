"""The memory that a program needs on a target."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from cyclescout.macromodels.call_counts import CallCounts
from cyclescout.native.calls import Constant, Record, Run, Symbol
from cyclescout.native.library import ROUTINE_PREFIX
from cyclescout.native.toolchain.image import Image


@dataclass(frozen=True, slots=True)
class Needs:
    """What is known of a program's memory before any target is."""

    entry: str
    workspace_bytes: int
    table_symbols: frozenset[str]
    table_words: int
    table_constant_bytes: int

    @classmethod
    def of(cls, run: Run, table: Record, stored_bytes: int = 0) -> Self:
        workspace_bytes = run.workspace.size_bytes if run.workspace else 0
        symbols, words, constant_bytes = _contents(table)
        return cls(run.call.routine, workspace_bytes, symbols, words, constant_bytes + stored_bytes)

    def on(self, image: Image, word_bytes: int, stack_bytes: int) -> tuple[int, int, frozenset[str], int]:
        """Its RAM, its code, the symbols in that, and the rest of it, which no other program shares.

        RAM is the workspace and the deepest stack; the caller's key, input and output are not counted.
        Code is the table, and every function and constant that it or the entry point reaches.
        """
        own_bytes = self.table_words * word_bytes + self.table_constant_bytes
        symbols, symbol_bytes = _reached(image, self.entry, self.table_symbols)
        return self.workspace_bytes + stack_bytes, symbol_bytes + own_bytes, symbols, own_bytes


@lru_cache(maxsize=1 << 12)
def _contents(table: Record) -> tuple[frozenset[str], int, int]:
    """Its symbols, its words, and the bytes of the constants that they point to."""
    symbols, words, constant_bytes = set(), len(table.fields), 0
    for value in table.fields.values():
        if isinstance(value, Symbol):
            symbols.add(value.name)
        elif isinstance(value, Constant):
            constant_bytes += len(value.content)
        elif isinstance(value, Record):
            inner_symbols, inner_words, inner_bytes = _contents(value)
            symbols |= inner_symbols
            words, constant_bytes = words + inner_words, constant_bytes + inner_bytes
    return frozenset(symbols), words, constant_bytes


@lru_cache(maxsize=1 << 15)
def _reached(image: Image, entry: str, symbols: frozenset[str]) -> tuple[frozenset[str], int]:
    reached = _reached_from(image, entry).union(*(_reached_from(image, name) for name in symbols))
    return reached, sum(image.by_name[name].size_bytes for name in reached)


@lru_cache(maxsize=1 << 15)
def _reached_from(image: Image, name: str) -> frozenset[str]:
    return frozenset(image.reachable((name,)))


def deepest_stacks(image: Image, entries: Iterable[str], calls: CallCounts) -> list[int]:
    """For each program's entry: the calls in the trace, and those to leaves and helpers, which rare data can add."""
    depths = calls.depths(
        lambda name: image.compilation.frame_bytes.get(name, 0),
        lambda name: _untraced_depth(image, name) if name in image.by_name else 0,
    )
    return [
        depths[entry][place] if entry in depths else _untraced_depth(image, entry)
        for place, entry in enumerate(entries)
    ]


@lru_cache(maxsize=1 << 15)
def _untraced_depth(image: Image, name: str) -> int:
    def is_leaf(callee: str) -> bool:
        reached = map(image.by_name.__getitem__, image.by_name[callee].reaches)
        return not any(symbol.is_function and symbol.name.startswith(ROUTINE_PREFIX) for symbol in reached)

    below = (_untraced_depth(image, callee) for callee in filter(is_leaf, image.by_name[name].reaches))
    return image.compilation.frame_bytes.get(name, 0) + max(below, default=0)
