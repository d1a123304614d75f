"""Runs as the bytes that `c/cs_bench.c` interprets. That file describes the format."""

from binascii import crc_hqx
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby
from struct import pack

from cyclescout.native.calls import Argument, Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.meters.board.operands import find_stretch

_WORD_BYTES = 4
_ALIGNMENT_BYTES = 8
_SHORTEST_REPEAT_BYTES = 4


class _Step(IntEnum):
    MEMORY = 0
    RECORD = 1
    CALL = 2
    AGAIN = 3
    TIME = 4
    RERUN = 5


class _Value(IntEnum):
    NUMBER = 0
    SYMBOL = 1
    SLOT = 2


class _Piece(IntEnum):
    END = 0
    STREAM = 1
    LITERAL = 2
    FILL = 3


@dataclass(frozen=True)
class Group:
    """Runs that need no others, so that a build can leave them out."""

    name: str
    content: bytes
    symbols: list[str]
    run_count: int


@dataclass(frozen=True)
class Script:
    groups: list[Group]
    slot_count: int
    arena_bytes: int
    arena_fields: int
    """The most that any run needs: bytes of data, and fields of records, whose size is a pointer's."""

    @property
    def ram_bytes(self) -> int:
        return self.arena_bytes + _WORD_BYTES * (self.arena_fields + self.slot_count)


def write_script(named_runs: Mapping[str, Sequence[Run]]) -> Script:
    groups, every = [], []
    for name, runs in named_runs.items():
        symbols: dict[str, int] = {}
        encoded = [_EncodedRun(run, symbols) for run in runs]
        groups.append(Group(name, _join(encoded), list(symbols), len(runs)))
        every += encoded
    return Script(
        groups,
        max(len(run.slots) for run in every),
        max(run.arena_bytes for run in every),
        max(run.arena_fields for run in every),
    )


class _EncodedRun:
    def __init__(self, run: Run, symbols: dict[str, int]) -> None:
        self._symbols = symbols
        self.slots: dict[Constant | Buffer | Record, int] = {}
        self.steps: list[bytes] = []
        self.arena_bytes = self.arena_fields = 0
        for call in run.prelude:
            self.steps.append(self._call(_Step.CALL, call))
        check = _numbers(0)
        if run.expected:
            check = _numbers(len(run.expected), self._value(run.output)) + crc_hqx(run.expected, 0xFFFF).to_bytes(2)
        self.steps.append(self._call(_Step.TIME, run.call) + check)

    def _call(self, step: _Step, call: Call) -> bytes:
        return _numbers(len(call.arguments) << 3 | step, *map(self._value, (Symbol(call.routine), *call.arguments)))

    def _value(self, argument: Argument) -> int:
        if argument is None or isinstance(argument, int):
            return (argument or 0) << 2 | _Value.NUMBER
        if isinstance(argument, Symbol):
            return self._symbols.setdefault(argument.name, len(self._symbols)) << 2 | _Value.SYMBOL
        if argument not in self.slots:
            self.steps.append(self._record(argument) if isinstance(argument, Record) else self._memory(argument))
            self.slots[argument] = len(self.slots)
        return self.slots[argument] << 2 | _Value.SLOT

    def _record(self, record: Record) -> bytes:
        self.arena_fields += len(record.fields) + len(record.fields) % 2
        return _numbers(len(record.fields) << 3 | _Step.RECORD, *map(self._value, record.fields.values()))

    def _memory(self, memory: Constant | Buffer) -> bytes:
        size_bytes = memory.size_bytes if isinstance(memory, Buffer) else len(memory.content)
        units = -(-size_bytes // _ALIGNMENT_BYTES)
        self.arena_bytes += units * _ALIGNMENT_BYTES
        return _numbers(units << 3 | _Step.MEMORY) + b"".join(_pieces(memory.content.rstrip(b"\0")))


def _pieces(content: bytes) -> Iterator[bytes]:
    words = [int.from_bytes(content[at : at + _WORD_BYTES], "little") for at in range(0, len(content), _WORD_BYTES)]
    # For each word, its kind of piece, that piece's numbers, and what tells equal stretches apart.
    sources: list[tuple[_Piece, tuple[int, ...], int]] = []
    while (index := len(sources)) < len(words):
        if words[index] == (low_byte := words[index] & 0xFF) * 0x0101_0101:
            sources.append((_Piece.FILL, (low_byte,), 0))
        elif stretch := find_stretch(words, index):
            sources += [(_Piece.STREAM, (stretch.place << 5 | 32 - stretch.bits,), index)] * stretch.length
        else:
            sources.append((_Piece.LITERAL, (), 0))
    for (piece, numbers, _), alike in groupby(zip(sources, words, strict=True), lambda entry: entry[0]):
        own = [word for _, word in alike]
        yield _numbers(len(own) << 2 | piece, *numbers)
        if piece == _Piece.LITERAL:
            yield pack(f"<{len(own)}I", *own)
    yield _numbers(_Piece.END)


def _join(runs: Sequence[_EncodedRun]) -> bytes:
    joined = bytearray()
    step_offsets: dict[bytes, int] = {}
    run_offsets: dict[tuple[bytes, ...], int] = {}
    for run in runs:
        if (first := run_offsets.setdefault(tuple(run.steps), len(joined))) < len(joined):
            joined += _numbers(first << 3 | _Step.RERUN)
            continue
        for step in run.steps:
            first = step_offsets.setdefault(step, len(joined))
            is_repeat = first < len(joined) and len(step) >= _SHORTEST_REPEAT_BYTES
            joined += _numbers(first << 3 | _Step.AGAIN) if is_repeat else step
    return bytes(joined)


def _numbers(*values: int) -> bytes:
    encoded = bytearray()
    for value in values:
        while value > 0x7F:
            encoded.append(value & 0x7F | 0x80)
            value >>= 7
        encoded.append(value)
    return bytes(encoded)
