"""The memory that a program needs on a target."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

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
    calls: frozenset[tuple[str | None, str]]
    """Each caller with each callee that it was traced to call."""

    @classmethod
    def of(cls, run: Run, table: Record, calls: frozenset[tuple[str | None, str]], stored_bytes: int = 0) -> Self:
        workspace_bytes = run.workspace.size_bytes if run.workspace else 0
        symbols, words, constant_bytes = _contents(table)
        return cls(run.call.routine, workspace_bytes, symbols, words, constant_bytes + stored_bytes, calls)

    def code_bytes(self, image: Image, word_bytes: int) -> int:
        """The table, and every function and constant that it or the entry point reaches."""
        return _reached_bytes(image, self.entry, self.table_symbols) + self.own_bytes(word_bytes)

    def own_bytes(self, word_bytes: int) -> int:
        """The part of its code that no other program shares."""
        return self.table_words * word_bytes + self.table_constant_bytes

    def reached(self, image: Image) -> frozenset[str]:
        return _reached(image, self.entry, self.table_symbols)

    def ram_bytes(self, image: Image) -> int:
        """The workspace, with its tables, and the deepest stack. The caller's key, input and output are not counted."""
        return self.workspace_bytes + _stack_bytes(image, self.entry, self.calls)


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
def _reached(image: Image, entry: str, symbols: frozenset[str]) -> frozenset[str]:
    return _reached_from(image, entry).union(*(_reached_from(image, name) for name in symbols))


@lru_cache(maxsize=1 << 15)
def _reached_from(image: Image, name: str) -> frozenset[str]:
    return frozenset(image.reachable((name,)))


@lru_cache(maxsize=1 << 15)
def _reached_bytes(image: Image, entry: str, symbols: frozenset[str]) -> int:
    return sum(image.by_name[name].size_bytes for name in _reached(image, entry, symbols))


@lru_cache(maxsize=1 << 15)
def _stack_bytes(image: Image, entry: str, traced_calls: frozenset[tuple[str | None, str]]) -> int:
    """The calls in the trace, and those to leaves and helpers, which rare data can add."""
    traced: dict[str | None, list[str]] = {}
    for caller, callee in traced_calls:
        traced.setdefault(caller, []).append(callee)

    def depth(name: str) -> int:
        if name not in depths:
            below = max(map(depth, traced[name])) if name in traced else 0
            depths[name] = max(image.build.frame_bytes.get(name, 0) + below, _untraced_depth(image, name))
        return depths[name]

    depths: dict[str, int] = {}
    return depth(entry)


@lru_cache(maxsize=1 << 15)
def _untraced_depth(image: Image, name: str) -> int:
    def is_leaf(callee: str) -> bool:
        reached = (image.by_name[each] for each in image.by_name[callee].reaches)
        return not any(each.is_function and each.name.startswith(ROUTINE_PREFIX) for each in reached)

    below = (_untraced_depth(image, callee) for callee in filter(is_leaf, image.by_name[name].reaches))
    return image.build.frame_bytes.get(name, 0) + max(below, default=0)
