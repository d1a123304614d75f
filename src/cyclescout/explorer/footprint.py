"""The memory that a program needs on a target."""

from functools import cache, lru_cache

from cyclescout.native.calls import Argument, Constant, Record, Run, symbols_in
from cyclescout.native.library import ROUTINE_PREFIX
from cyclescout.native.toolchain.image import Image


def code_bytes(image: Image, run: Run, table: Record, word_bytes: int) -> int:
    """The table, and every function and constant that it or the entry point reaches."""
    return _reached_bytes(image, frozenset((run.call.routine, *symbols_in(table)))) + _table_bytes(table, word_bytes)


def ram_bytes(image: Image, run: Run, calls: frozenset[tuple[str | None, str]]) -> int:
    """The workspace, with its tables, and the deepest stack. The caller's key, input and output are not counted."""
    return (run.workspace.size_bytes if run.workspace else 0) + _stack_bytes(image, run.call.routine, calls)


@lru_cache(maxsize=4096)
def _reached_bytes(image: Image, roots: frozenset[str]) -> int:
    return sum(image.by_name[name].size_bytes for name in image.reachable(roots))


def _table_bytes(argument: Argument, word_bytes: int) -> int:
    if isinstance(argument, Record):
        return sum(word_bytes + _table_bytes(value, word_bytes) for value in argument.fields.values())
    return len(argument.content) if isinstance(argument, Constant) else 0


@lru_cache(maxsize=4096)
def _stack_bytes(image: Image, entry: str, traced_calls: frozenset[tuple[str | None, str]]) -> int:
    """The calls in the trace, and those to leaves and helpers, which rare data can add."""
    traced: dict[str | None, set[str]] = {}
    for caller, callee in traced_calls:
        traced.setdefault(caller, set()).add(callee)

    def is_leaf(name: str) -> bool:
        return not any(callee.startswith(ROUTINE_PREFIX) for callee in image.by_name[name].reaches)

    @cache
    def depth(name: str) -> int:
        callees = set(filter(is_leaf, image.by_name[name].reaches)) | traced.get(name, set())
        return image.build.frame_bytes.get(name, 0) + max(map(depth, callees), default=0)

    return depth(entry)
