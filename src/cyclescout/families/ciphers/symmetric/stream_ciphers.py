"""Stream ciphers: the table of `common/stream.h`."""

from collections.abc import Callable
from dataclasses import dataclass

from cyclescout.families.ciphers.symmetric.declaration import Message, Primitive, Program, Variant
from cyclescout.native.calls import Buffer, Call, Constant, Record, Symbol

ENTRY = "cs_stream_message"
STREAM_UNIT_BYTES = 64
"""What `common/stream.h` lets a call end on."""


@dataclass(frozen=True, eq=False)
class StreamVariant(Variant):
    set_key: str
    process: str
    context_bytes: int

    @property
    def table(self) -> Record:
        return Record("cs_stream_cipher", {"set_key": Symbol(self.set_key), "process": Symbol(self.process)})


@dataclass(frozen=True, eq=False, kw_only=True)
class StreamCipher(Primitive[StreamVariant]):
    modes = ("stream",)
    default_mode = "stream"

    iv_bytes: int
    most_bytes: int
    """That one key and IV may encrypt."""
    oracle: Callable[[bytes, bytes, bytes], bytes]
    """From the key, the IV and the data."""

    def program(self, variant: StreamVariant, mode: str, decrypting: bool, key_bytes: int) -> Program:
        return Program(ENTRY, variant.table, variant.context_bytes)

    def key_setup(self, variant: StreamVariant, message: Message) -> Call:
        key = message.key
        return Call(variant.set_key, (Buffer(variant.context_bytes), Constant(key), len(key), Constant(message.iv)))

    def iv_bytes_in(self, mode: str) -> int:
        return self.iv_bytes

    def expected(self, message: Message) -> bytes:
        return self.oracle(message.key, message.iv, message.data)
