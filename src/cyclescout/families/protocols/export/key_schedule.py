"""The checked interface of a stage of TLS 1.3's key schedule."""

from collections.abc import Iterator, Mapping
from random import Random

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.families.protocols.spaces.key_schedule import EVERY_PATH, KeyScheduleTask
from cyclescout.families.protocols.tls13.handshakes import expand_label, traffic_keys
from cyclescout.native.calls import symbols_in

_ALWAYS = (
    *("start", "absorb", "transcript_hash", "enter_handshake", "finished", "check_finished"),
    *("enter_application", "update", "end"),
)
_WITH_PSK = ("binder", "check_binder")
_WITH_TICKETS = ("resumption_secret", "ticket_psk")
FUNCTIONS = (*_ALWAYS, *_WITH_PSK, *_WITH_TICKETS)


class KeyScheduleInterface(Interface):
    header_parts = ("include/status.h.part", "include/tls13_keys.h.part")
    readme_parts = ("readme/tls13_keys.md.part",)

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, KeyScheduleTask)
        self._stage, self._schedule = chosen.task.stage, chosen.task.schedule(chosen.configuration)
        self.suite = suite = self._schedule.suite
        self.handshakes = {
            "explored": chosen.task.handshake(chosen.configuration),
            "every_path": EVERY_PATH.drawn(suite, Random("every path")),
        }
        updated = expand_label(suite, bytes(suite.secret_bytes), b"traffic upd")
        self.update_of_zeros = updated + traffic_keys(suite, updated)

    def library_symbols(self) -> Iterator[str]:
        yield from ("cs_tls13_start", "cs_tls13_absorb", "cs_tls13_derive")
        yield from symbols_in(self.table)

    @property
    def entry(self) -> str:
        return f"{self.symbol}_enter_handshake"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        with_psk, with_tickets = self._stage.psk != "none", self._stage.tickets > 0
        names = (*_ALWAYS, *(_WITH_PSK if with_psk else ()), *(_WITH_TICKETS if with_tickets else ()))
        return tuple(f"{self.symbol}_{name}" for name in names)

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        return (f"{self.prefix}converse",)

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        return (f"{self.symbol.upper()}_STACK_BYTES",)

    def held_ram_bytes(self, word_bytes: int) -> int:
        """The handshake, with the secrets and keys that it hands out."""
        return self.workspace_bytes + 3 * self.suite.secret_bytes + 2 * self.suite.keys_bytes

    @property
    def answer(self) -> bytes:
        return self.handshakes["explored"].expected

    @property
    def workspace_bytes(self) -> int:
        return self._schedule.size_bytes

    @property
    def case_words(self) -> int:
        return (self.workspace_bytes + len(self.handshakes["every_path"].expected)) // 4

    @property
    def shared_templates(self) -> list[str]:
        return ["src/api/arguments.h", "src/api/arguments.c"]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/tls13_keys.c.j2",
            f"test/{self.prefix}case.c": "stages/tls13_keys_case.c.j2",
        }
