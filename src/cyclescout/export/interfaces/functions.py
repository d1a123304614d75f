"""How a family describes a function on byte strings, and its known answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Input:
    """The user passes `cyclescout_bytes`. The body gets `const uint8_t *` if the length is fixed, or else the same."""

    name: str
    length: int | range | None = None
    """In bytes. None takes any."""
    alignment: int = 1
    wrong_length_status: str = "WRONG_LENGTH"

    @property
    def is_fixed(self) -> bool:
        return isinstance(self.length, int)


@dataclass(frozen=True)
class Output:
    """The user passes a pointer and its room. The body gets `uint8_t *`, at any address."""

    name: str
    length: int
    varies: bool = False
    """Then `length` is the most, and the body sets `*NAME_length`."""


@dataclass(frozen=True)
class KnownAnswer:
    inputs: Mapping[str, bytes]
    outputs: Mapping[str, bytes] = field(default_factory=dict)
    """From the oracle, unless the call must fail."""
    status: str = "OK"
    """After `CYCLESCOUT_`. `templates/include/status.h.part` lists them."""


@dataclass(frozen=True)
class Function:
    """`cyclescout_stage_STAGE_NAME(outputs..., inputs..., workspace)`. The export writes all but its body."""

    name: str
    contract: str
    """Its comment in the header."""
    outputs: list[Output]
    inputs: list[Input]
    body: str
    """C that returns a `cyclescout_status`. It also sees the row's table as `program`, and `void *workspace`."""
    known_answers: list[KnownAnswer]
    """They must take its deepest paths, since they size the stack's wipe and the RAM that limits count."""
    has_secret: bool = True
    """Then the workspace, the stack and the scratch registers are wiped."""
    is_shipped: bool = True
    """Whether firmware is expected to link it, so that limits count it."""

    @property
    def output_offsets(self) -> dict[str, int]:
        """Where its case puts each, side by side."""
        lengths = [output.length for output in self.outputs]
        return {output.name: sum(lengths[:index]) for index, output in enumerate(self.outputs)}

    @property
    def output_bytes(self) -> int:
        return sum(output.length for output in self.outputs)

    def answer(self, known: KnownAnswer) -> bytes:
        """All its outputs. What a shorter one does not use is zeros."""
        return b"".join(known.outputs[output.name].ljust(output.length, b"\0") for output in self.outputs)
