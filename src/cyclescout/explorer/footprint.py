"""The memory that a program needs on a target."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from cyclescout.native.calls import Constant, Record, Run, symbols_in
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
        words, constant_bytes = _table_size(table)
        symbols = frozenset(symbols_in(table))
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


def _table_size(table: Record) -> tuple[int, int]:
    """Its words, and the bytes of the constants that they point to."""
    values: Iterable[object] = table.fields.values()
    inner = [_table_size(value) for value in values if isinstance(value, Record)]
    own_bytes = sum(len(value.content) for value in values if isinstance(value, Constant))
    return len(table.fields) + sum(each[0] for each in inner), own_bytes + sum(each[1] for each in inner)


@lru_cache(maxsize=1 << 15)
def _reached(image: Image, entry: str, symbols: frozenset[str]) -> frozenset[str]:
    return frozenset(image.reachable((entry, *symbols)))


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
