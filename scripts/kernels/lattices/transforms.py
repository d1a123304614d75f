"""A transform as three sweeps over the polynomial.

In the two with long strides, twiddles stay in registers for a whole node. The third takes a short run of words through
all the other layers.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from scripts.kernels.core.choices import Choices
from scripts.kernels.core.loops import Block, Loop, joined
from scripts.kernels.core.program import WORD_BYTES, BoundError, Function, Memory, Value
from scripts.kernels.lattices import butterflies
from scripts.kernels.lattices.rings import Ring
from scripts.kernels.machines.looping import Compiler, Looping

_POINTER, _TABLE = "r0", "r1"
_TWIDDLE_REGISTERS = ("r4", "r5", "r6", "r7", "r8", "r9")
_END, _NODE_END, _NEXT_TWIDDLES = range(3)
_UNROLLED = 4
_RUNS = 16


@dataclass(frozen=True)
class _Step:
    """A butterfly. All are in words."""

    start: int
    stride: int
    radix: int = 4

    @property
    def places(self) -> range:
        return range(self.start, self.start + self.span, self.stride)

    @property
    def span(self) -> int:
        return self.radix * self.stride


@dataclass(frozen=True)
class Transform:
    ring: type[Ring]
    is_inverse: bool
    bounds: tuple[float, float, float, float]
    """In multiples of the modulus: before the first sweep, and after each. The generator holds the sweeps to them."""

    @property
    def name(self) -> str:
        return f"{self.ring.name}_{'inverse' if self.is_inverse else 'forward'}"

    @property
    def table(self) -> list[int]:
        """The encoded twiddles, as the sweeps read them."""
        steps = (step for stride in self._strides for step in self._nodes(stride))
        return [self.ring.encoded(twiddle) for step in steps for twiddle in self._twiddles(step)]

    def function(self, compile_block: Compiler) -> Function:
        """Of the polynomial and the table."""

        def block(name: str, describe: Callable[[Looping], Mapping[str, Value]]) -> Function:
            return compile_block(Block(f"{self.name}_{name}", Looping, describe))

        parts: list[Function | Loop] = [block("start", self._start)]
        for sweep, stride in enumerate(self._strides):
            if stride:
                node: list[Function | Loop] = [
                    block(f"node_{stride}", partial(self._enter_node, stride)),
                    Loop([block(f"stride_{stride}", partial(self._strided, sweep, stride))]),
                    block(f"next_{stride}", partial(self._leave_node, stride)),
                ]
                parts.append(Loop(node))
            else:
                parts.append(Loop([block("run", partial(self._run, sweep))]))
            if sweep < len(self._strides) - 1:
                parts.append(block("rewind", self._rewind))
        return joined(f"csi_{self.name}_dsp", Looping(Choices({})), parts)

    @property
    def _strides(self) -> Sequence[int]:
        """Of each sweep. 0 stands for that of the runs."""
        strides = self.ring.words // 4, self.ring.words // _RUNS, 0
        return strides[::-1] if self.is_inverse else strides

    def _run_steps(self, start: int) -> list[_Step]:
        length = self.ring.words // _RUNS
        outer = [_Step(start + offset, 4, length // 4) for offset in range(4)]
        inner = [_Step(start + offset, 1) for offset in range(0, length, 4)]
        return inner + outer if self.is_inverse else outer + inner

    def _nodes(self, stride: int) -> Iterator[_Step]:
        """The steps that take new twiddles."""
        for start in range(0, self.ring.words, 4 * stride or self.ring.words // _RUNS):
            steps = [_Step(start, stride)] if stride else self._run_steps(start)
            yield from (step for step in steps if not step.start % step.span)

    def _twiddles(self, step: _Step) -> list[int]:
        twiddles_of = butterflies.inverse_twiddles if self.is_inverse else butterflies.forward_twiddles
        return twiddles_of(self.ring, (self.ring.words + step.start) // step.span, step.radix)

    def _bound(self, sweep: int) -> int:
        return int(self.bounds[sweep] * self.ring.modulus)

    def _open(self, machine: Looping) -> tuple[Ring, Value]:
        machine.variable(_NEXT_TWIDDLES)
        return self.ring(machine), machine.argument(_POINTER)

    def _start(self, machine: Looping) -> dict[str, Value]:
        pointer = machine.argument(_POINTER)
        machine.variable(_NEXT_TWIDDLES)
        machine.store(machine.plus(pointer, WORD_BYTES * self.ring.words), machine.variable(_END))
        constants = self.ring.first_constants(machine, self.ring.transform_helper)
        return {_POINTER: pointer, _TABLE: machine.argument(_TABLE), **constants}

    def _rewind(self, machine: Looping) -> dict[str, Value]:
        ring, pointer = self._open(machine)
        pointer = machine.plus(pointer, -WORD_BYTES * ring.words)
        return {_POINTER: pointer, _TABLE: machine.argument(_TABLE), **ring.constants}

    def _twiddle_registers(self, stride: int) -> Sequence[str]:
        return _TWIDDLE_REGISTERS[: len(self._twiddles(_Step(0, stride)))]

    def _enter_node(self, stride: int, machine: Looping) -> dict[str, Value]:
        (ring, pointer), table = self._open(machine), machine.argument(_TABLE)
        machine.note(f"Two layers, on words {stride} apart.")
        twiddles = {
            register: machine.fetched(Value(home=Memory(table, WORD_BYTES * index)))
            for index, register in enumerate(self._twiddle_registers(stride))
        }
        machine.store(machine.plus(table, WORD_BYTES * len(twiddles)), machine.variable(_NEXT_TWIDDLES))
        machine.store(machine.plus(pointer, WORD_BYTES * stride), machine.variable(_NODE_END))
        return {_POINTER: pointer, **twiddles, **ring.constants}

    def _strided(self, sweep: int, stride: int, machine: Looping) -> dict[str, Value]:
        ring, pointer = self._open(machine)
        twiddles = {register: machine.argument(register) for register in self._twiddle_registers(stride)}
        for start in range(_UNROLLED):
            step = _Step(start, stride)
            words = self._words(pointer, sweep, step.places)
            self._apply(ring, step, words, list(twiddles.values()))
            self._store(ring, pointer, sweep, words)
        pointer = machine.advanced(pointer, WORD_BYTES * _UNROLLED)
        machine.compare(pointer, Value(home=machine.variable(_NODE_END)))
        return {_POINTER: pointer, **twiddles, **ring.constants}

    def _leave_node(self, stride: int, machine: Looping) -> dict[str, Value]:
        ring, pointer = self._open(machine)
        pointer = machine.advanced(pointer, WORD_BYTES * 3 * stride)
        machine.compare(pointer, Value(home=machine.variable(_END)))
        return {_POINTER: pointer, _TABLE: Value(home=machine.variable(_NEXT_TWIDDLES)), **ring.constants}

    def _run(self, sweep: int, machine: Looping) -> dict[str, Value]:
        (ring, pointer), table, steps = self._open(machine), machine.argument(_TABLE), self._run_steps(0)
        machine.note(f"The other layers, on {ring.words // _RUNS} neighbouring words.")
        words, read = self._words(pointer, sweep, range(ring.words // _RUNS)), 0
        twiddles: list[Value] = []
        for step in steps:
            if not step.start % step.span:
                indices = range(read, read + len(self._twiddles(step)))
                twiddles, read = [Value(home=Memory(table, WORD_BYTES * index)) for index in indices], indices.stop
            self._apply(ring, step, words, twiddles)
            if step.stride == steps[-1].stride:
                self._store(ring, pointer, sweep, {place: words[place] for place in step.places})
        table, pointer = machine.advanced(table, WORD_BYTES * read), machine.advanced(pointer, WORD_BYTES * len(words))
        machine.compare(pointer, Value(home=machine.variable(_END)))
        return {_POINTER: pointer, _TABLE: table, **ring.constants}

    def _words(self, pointer: Value, sweep: int, places: range) -> dict[int, Value]:
        return {place: Value(self._bound(sweep), Memory(pointer, WORD_BYTES * place)) for place in places}

    def _apply(self, ring: Ring, step: _Step, words: dict[int, Value], twiddles: Sequence[Value]) -> None:
        butterfly = butterflies.inverse if self.is_inverse else butterflies.forward
        results = butterfly(ring, [words[place] for place in step.places], twiddles)
        words.update(zip(step.places, results, strict=True))

    def _store(self, ring: Ring, pointer: Value, sweep: int, words: Mapping[int, Value]) -> None:
        bound = self._bound(sweep + 1)
        for place, word in words.items():
            stored = ring.reduced(word) if word.bound > bound else word
            if stored.bound > bound:
                raise BoundError(f"{self.name} may leave {stored.bound}, more than {bound}.")
            ring.machine.store(stored, Memory(pointer, WORD_BYTES * place))
