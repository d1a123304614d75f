"""The checked interface of a stage of TLS 1.3's records."""

from collections.abc import Iterator, Mapping
from random import Random

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.families.protocols.spaces.records import RecordsTask
from cyclescout.families.protocols.tls13.traffic import (
    HEADER_BYTES,
    HEADROOM_BYTES,
    OVERHEAD_BYTES,
    Connection,
    header_for,
    room_of,
)
from cyclescout.native.calls import symbols_in

FUNCTIONS = ("set_keys", "seal", "open", "end")


class RecordsInterface(Interface):
    header_parts = ("include/status.h.part", "include/tls13_records.h.part")
    readme_parts = ("readme/tls13_records.md.part",)

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, RecordsTask)
        self._cipher = chosen.task.cipher(chosen.configuration)
        self.suite = self._cipher.suite
        self.connections = {
            "explored": chosen.task.connection(chosen.configuration),
            "every_path": chosen.task.stage.shortened().drawn(self.suite, Random("every path")),
        }

    @staticmethod
    def buffers_after(connection: Connection) -> bytes:
        """Each record's room as sealing or opening leaves it. An opened one keeps its header and its tag."""
        rooms = []
        for epoch in (connection.handshake, connection.application):
            rooms.append(epoch.sending.sealed_rooms)
            for inner, record in zip(epoch.receiving.inners, epoch.receiving.records, strict=True):
                opened = header_for(inner) + inner
                rooms.append(room_of(opened + record[len(opened) :]))
        return b"".join(rooms)

    def library_symbols(self) -> Iterator[str]:
        yield "cs_tls13_seal"
        yield from symbols_in(self.table)

    @property
    def entry(self) -> str:
        return f"{self.symbol}_seal"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol}_{name}" for name in FUNCTIONS)

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        return (f"{self.prefix}converse",)

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol.upper()}_{work}_STACK_BYTES" for work in ("KEYS", "SEAL", "OPEN"))

    def held_ram_bytes(self, word_bytes: int) -> int:
        """The session, and what a record's buffer has besides its data."""
        return self.workspace_bytes + HEADROOM_BYTES - HEADER_BYTES + OVERHEAD_BYTES

    @property
    def answer(self) -> bytes:
        return self.buffers_after(self.connections["explored"])

    @property
    def workspace_bytes(self) -> int:
        return 2 * self._cipher.direction_bytes

    @property
    def case_words(self) -> int:
        return (self.workspace_bytes + len(self.buffers_after(self.connections["every_path"]))) // 4

    @property
    def shared_templates(self) -> list[str]:
        return ["src/api/arguments.h", "src/api/arguments.c"]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/tls13_records.c.j2",
            f"test/{self.prefix}case.c": "stages/tls13_records_case.c.j2",
        }
