"""Ciphers and hashes that may be deployed: init, update and final, beside the library's own entry point."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.plain import PlainInterface
from cyclescout.families.ciphers.spaces.primitives.task import SymmetricTask
from cyclescout.families.ciphers.symmetric.aeads import NONCE_BYTES, TAG_BYTES, Aead, AeadVariant
from cyclescout.families.ciphers.symmetric.block_ciphers import BlockVariant
from cyclescout.families.ciphers.symmetric.declaration import Message, aligned
from cyclescout.families.ciphers.symmetric.hashes import Hash
from cyclescout.families.ciphers.symmetric.stream_ciphers import STREAM_UNIT_BYTES, StreamCipher

_BLOCK_BYTES = 16
"""Of every cipher that is not obsolete."""
_HASHED_PIECE_BYTES = 4096
"""A longer message repeats it, so that the case of a large image fits a board."""


@dataclass(frozen=True)
class Member:
    """Of a context. Each is a multiple of 8 bytes, so that there is no padding on any core."""

    declaration: str
    size_bytes: int


_LENGTH = Member("uint64_t length", 8)
_IV, _BLOCK = (Member(f"uint8_t {name}[{_BLOCK_BYTES}]", _BLOCK_BYTES) for name in ("iv", "block"))
_PHASE_BYTES = 8


class CheckedInterface(PlainInterface):
    header_parts = ("include/status.h.part", "include/checked.h.part")
    readme_parts = ("readme/checked.md.part",)
    raw_constants = ("CS_NONCE_BYTES", "CS_TAG_BYTES")
    piece_bytes = 384
    """Of the case that takes every path: longer than two blocks of any hash."""

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        task = chosen.task
        assert isinstance(task, SymmetricTask)
        stage, self._case = task.stage, task.case
        self.primitive, self.variant = stage.primitive, task.variant(chosen.configuration)
        self.mode, self.is_decrypting, self.has_key = stage.chosen_mode, stage.decrypting, stage.takes_key
        self.streams, self.message_bytes = stage.streams, stage.message_bytes

    @property
    def kind(self) -> Literal["hash", "cbc", "stream", "aead"]:
        """Names its templates."""
        if isinstance(self.primitive, Hash):
            return "hash"
        return "aead" if self.mode == "aead" else "cbc" if self.mode == "cbc" else "stream"

    @property
    def title(self) -> str:
        title = self.primitive.title
        return {"hmac": f"HMAC with {title}", "cbc": f"{title} in CBC", "ctr": f"{title} in CTR"}.get(self.mode, title)

    @property
    def functions(self) -> tuple[str, ...]:
        """After the stage's symbol."""
        by_mode = {"aead": ("associate", "update", "final", "verify"), "hmac": ("update", "final", "verify")}
        several = ("streams",) if self.streams > 1 else ()
        return "init", *by_mode.get(self.mode, ("update", "final")), *several, "abort"

    @property
    def constants(self) -> dict[str, int]:
        """The header's macros."""
        primitive, key = self.primitive, {"KEY_BYTES": len(self.message.key)}
        if isinstance(primitive, Hash):
            return {"DIGEST_BYTES": primitive.digest_bytes}
        if isinstance(primitive, Aead):
            return key | {"NONCE_BYTES": NONCE_BYTES, "TAG_BYTES": TAG_BYTES, "MOST_BYTES": primitive.most_bytes}
        if isinstance(primitive, StreamCipher):
            return key | {"IV_BYTES": primitive.iv_bytes, "MOST_BYTES": primitive.most_bytes}
        return key | {"IV_BYTES": _BLOCK_BYTES}

    @property
    def members(self) -> list[Member]:
        """Those between the context's phase and its memory."""
        if self.kind == "hash":
            return [_LENGTH]
        if self.kind == "cbc":
            return [_LENGTH, _IV, _BLOCK]
        cipher = self.variant.cipher if isinstance(self.variant, AeadVariant) else self.variant
        unit_bytes = _BLOCK_BYTES * cipher.lanes if isinstance(cipher, BlockVariant) else STREAM_UNIT_BYTES
        counter = [_IV] if isinstance(cipher, BlockVariant) else []
        own = {
            "aead": [Member("uint64_t associated_length", 8), _BLOCK],
            "ctr": [Member("uint64_t most_length", 8)],
        }
        return [_LENGTH, *own.get(self.mode, ()), *counter, Member(f"uint8_t key_stream[{unit_bytes}]", unit_bytes)]

    @property
    def memory_bytes(self) -> int:
        return aligned(self.raw_workspace_bytes)

    @property
    def workspace_bytes(self) -> int:
        """Its context."""
        return _PHASE_BYTES + sum(member.size_bytes for member in self.members) + self.memory_bytes

    @property
    def entry(self) -> str:
        return f"{self.symbol}_{'streams' if self.streams > 1 else 'update'}"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol}_{name}" for name in self.functions)

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        several = (f"{self.prefix}operate",) if self.streams > 1 else ()
        return f"{self.prefix}take_pieces", *several

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        used = {"STACK_BYTES": True, "INIT_STACK_BYTES": self.has_key, "STREAMS_STACK_BYTES": self.streams > 1}
        return tuple(f"{self.symbol.upper()}_{name}" for name, is_used in used.items() if is_used)

    def library_symbols(self) -> Iterator[str]:
        yield from super().library_symbols()
        yield from ("cs_copy", "cs_fill")

    @property
    def _repeats_input(self) -> bool:
        return self.kind == "hash" and self.streams == 1 and self.message_bytes > _HASHED_PIECE_BYTES

    @cached_property
    def message(self) -> Message:
        """As its case stores it."""
        message = self._case[0]
        return replace(message, data=message.data[:_HASHED_PIECE_BYTES]) if self._repeats_input else message

    @cached_property
    def answer(self) -> bytes:
        if not self._repeats_input:
            return self._case[1]
        data = self.message.data * -(-self.message_bytes // _HASHED_PIECE_BYTES)
        return self.primitive.expected(replace(self.message, data=data[: self.message_bytes]))

    @property
    def case_arrays(self) -> dict[str, bytes]:
        message = self.message
        arrays = {"key": message.key, "iv": message.iv, "associated": message.associated, "input": message.data}
        return {name: content for name, content in arrays.items() if content}

    @property
    def case_words(self) -> int:
        return (self.workspace_bytes + self.piece_bytes) // 4

    @property
    def shared_templates(self) -> list[str]:
        return [*super().shared_templates, "src/stages/pieces.h"]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            **super().own_templates,
            f"src/stages/{self.identifier}.c": "stages/checked/stage.c.j2",
            f"test/{self.prefix}case.c": "stages/checked/case.c.j2",
        }
