"""What every cipher and hash declares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Generic, Literal, TypeAlias, TypeVar

from cyclescout.families.ciphers.builds import symmetric_folder
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run
from cyclescout.native.library import Build, build_of

Value: TypeAlias = int | str


def aligned(size_bytes: int) -> int:
    """Where the next context may start."""
    return -(-size_bytes // 8) * 8


@dataclass(frozen=True)
class Option:
    """An implementation choice. A workload holds many primitives, so its name starts with its primitive's."""

    name: str
    title: str
    description: str
    labels: Mapping[Value, str]
    """Each value in plain words."""
    unnamed: Value | None = None
    """A value that goes without saying in a configuration's id."""


@dataclass(frozen=True, eq=False)
class Variant:
    parameters: Mapping[str, Value]
    """A value for each option."""
    _: KW_ONLY
    has_secret_lookups: bool = False
    """Whether the key or the data chooses an address, in key set-up or later."""
    needs: frozenset[str] = frozenset()
    """The capabilities that a target must offer."""


def vector_needs(bits: int) -> frozenset[str]:
    """Of a variant that computes on registers this wide; see `common/vectors.h`."""
    return frozenset({f"vector-{bits}"} if bits > 64 else ())


@dataclass(frozen=True)
class Message:
    """As `cs_message`: `data` and `iv` hold all the streams, one after the other."""

    mode: str
    data: bytes
    key: bytes = b""
    iv: bytes = b""
    associated: bytes = b""
    streams: int = 1
    decrypting: bool = False

    @property
    def stream_bytes(self) -> int:
        return len(self.data) // self.streams

    def split(self) -> list["Message"]:
        """One for each stream."""

        def share(whole: bytes, stream: int) -> bytes:
            return whole[len(whole) * stream // self.streams : len(whole) * (stream + 1) // self.streams]

        places = range(self.streams)
        return [replace(self, data=share(self.data, at), iv=share(self.iv, at), streams=1) for at in places]

    @cached_property
    def record(self) -> Record:
        """One object, so that all runs on the message share its memory."""
        return Record(
            "cs_message",
            {
                "key": Constant(self.key),
                "key_bytes": len(self.key),
                "iv": Constant(self.iv),
                "associated": Constant(self.associated),
                "associated_bytes": len(self.associated),
                "input": Constant(self.data),
                "input_bytes": self.stream_bytes,
                "streams": self.streams,
            },
        )


@dataclass(frozen=True)
class Vector:
    """A published result of encrypting or hashing, in hexadecimal."""

    source: str
    input: str
    output: str
    key: str = ""
    iv: str = ""
    associated: str = ""
    mode: str = ""
    """By default the primitive's first."""


@dataclass(frozen=True)
class Program:
    """A variant in one mode and direction. Every entry takes the table, the message, the output and the workspace."""

    entry: str
    table: Record
    workspace_bytes: int


OwnVariant = TypeVar("OwnVariant", bound=Variant)


@dataclass(frozen=True, eq=False, kw_only=True)
class Primitive(ABC, Generic[OwnVariant]):
    work: ClassVar[Literal["cipher", "hash"]] = "cipher"
    modes: ClassVar[tuple[str, ...]]
    default_mode: ClassVar[str]

    name: str
    title: str
    folders: tuple[str, ...]
    """Those whose C it needs."""
    options: tuple[Option, ...]
    variants: tuple[OwnVariant, ...]
    conventional: Mapping[str, Value] = field(default_factory=dict)
    """What a common library does, where that is not each option's first value."""
    key_bits: Sequence[int]
    default_key_bits: int = 128
    weakness: str = ""
    """Why it must not be deployed, if it is broken or obsolete."""
    vectors: tuple[Vector, ...]
    inner_routines: Mapping[str, Callable[[Random], Run]] = field(default_factory=dict)
    """How to call, for calibration, each of its routines that no variant names."""

    @cached_property
    def build(self) -> Build:
        return build_of(*map(symmetric_folder, self.folders))

    @abstractmethod
    def program(self, variant: OwnVariant, mode: str, decrypting: bool, key_bytes: int) -> Program: ...

    @abstractmethod
    def expected(self, message: Message) -> bytes:
        """The oracle's answer."""

    @abstractmethod
    def key_setup(self, variant: OwnVariant, message: Message) -> Call | None:
        """The call with which the program starts on this message, if there is a key."""

    def key_bits_in(self, mode: str) -> Sequence[int]:
        return self.key_bits

    def iv_bytes_in(self, mode: str) -> int:
        return 0

    def output_bytes(self, message: Message) -> int:
        return len(message.data)

    def refusal(self, mode: str, message_bytes: int, streams: int) -> str | None:
        """Why no variant can take such messages, if none can."""
        return f"{self.title} takes one stream at a time" if streams > 1 else None

    def objection(self, variant: OwnVariant, mode: str, decrypting: bool, streams: int) -> str | None:
        """Why this variant cannot, if it cannot."""
        return None

    def random_message(self, random: Random, mode: str, key_bytes: int, message_bytes: int, streams: int) -> Message:
        """To encrypt or hash."""
        key, iv = random.randbytes(key_bytes), random.randbytes(streams * self.iv_bytes_in(mode))
        return Message(mode, random.randbytes(streams * message_bytes), key, iv, streams=streams)

    def to_decrypt(self, message: Message) -> Message:
        """One that decrypts to as much data as this one holds."""
        return replace(message, decrypting=True)

    def published(self, vector: Vector) -> tuple[Message, bytes]:
        data, key, iv, associated = map(bytes.fromhex, (vector.input, vector.key, vector.iv, vector.associated))
        return Message(vector.mode or self.modes[0], data, key, iv, associated), bytes.fromhex(vector.output)

    def run(self, variant: OwnVariant, message: Message, expected: bytes | None = None, label: str = "") -> Run:
        program = self.program(variant, message.mode, message.decrypting, len(message.key))
        output, workspace = Buffer(self.output_bytes(message)), Buffer(program.workspace_bytes)
        call = Call(program.entry, (program.table, message.record, output, workspace))
        return Run(call, output=output, workspace=workspace, expected=expected, label=label, build=self.build)


AnyPrimitive: TypeAlias = Primitive[Any]
