"""The checked interface of a stage of TLS records: keys from a handshake, and records in both directions."""

from collections.abc import Iterator, Mapping

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.families.ciphers.spaces.tls_records.axes import layer_of
from cyclescout.families.ciphers.spaces.tls_records.task import TlsRecordsTask
from cyclescout.families.ciphers.symmetric.aeads import TAG_BYTES
from cyclescout.families.ciphers.symmetric.tls_suites import HEADER_BYTES, HEADROOM_BYTES
from cyclescout.native.calls import symbols_in

_FUNCTIONS = ("derive_master", "finished", "check_finished", "forget", "start", "seal", "open", "end")
_ROUTINES = ("cs_tls_prf", "cs_tls_master_secret", "cs_tls_set_keys", "cs_tls_seal", "cs_tls_open")
_UNIT_BYTES = 8
"""Of `cyclescout_tls_session`."""
_HEAD_BYTES = 24
"""Of `cyclescout_tls_state`, before its directions."""
_HANDSHAKE_BYTES = 124
"""Of `cyclescout_tls_handshake`."""
_TRIAL_BYTES = 1024
"""What the case keeps beside two sessions."""


class SessionInterface(Interface):
    header_parts = ("include/status.h.part", "include/tls.h.part")
    readme_parts = ("readme/tls.md.part",)

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, TlsRecordsTask)
        self._layer, self.traffic = layer_of(chosen.configuration.parameters), chosen.task.traffic(chosen.configuration)
        self.suite = suite = self._layer.suite
        self.session_length = (_HEAD_BYTES + self._layer.session_bytes) // _UNIT_BYTES
        self.record_offset = HEADROOM_BYTES - HEADER_BYTES - suite.explicit_iv_bytes
        self.overhead_bytes = HEADROOM_BYTES + (suite.mac_bytes + suite.explicit_iv_bytes if suite.mac else TAG_BYTES)

    def library_symbols(self) -> Iterator[str]:
        yield from _ROUTINES
        yield from symbols_in(self.table)

    @property
    def entry(self) -> str:
        return "cyclescout_tls_seal"

    @property
    def table_symbol(self) -> str:
        return f"{self.prefix}suite"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        return *(f"cyclescout_tls_{name}" for name in _FUNCTIONS), self.symbol

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        return (f"{self.prefix}converse",)

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol.upper()}_{work}_STACK_BYTES" for work in ("KEYS", "SEAL", "OPEN"))

    def held_ram_bytes(self, word_bytes: int) -> int:
        """The session, the handshake's secrets, and what a record's buffer has besides its data."""
        return self.workspace_bytes + _HANDSHAKE_BYTES + self.overhead_bytes

    @property
    def answer(self) -> bytes:
        return self.traffic.expected

    @property
    def workspace_bytes(self) -> int:
        return _UNIT_BYTES * self.session_length

    @property
    def case_words(self) -> int:
        return (2 * self.workspace_bytes + _TRIAL_BYTES) // 4

    @property
    def shared_templates(self) -> list[str]:
        return [f"src/tls/{name}" for name in ("session.h", "keys.c", "records.c")]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/tls.c.j2",
            f"test/{self.prefix}case.c": "stages/tls_case.c.j2",
        }
