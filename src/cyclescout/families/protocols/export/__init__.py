"""The checked interfaces of TLS 1.3's key schedule and records."""

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.families.protocols.export import key_schedule, records
from cyclescout.families.protocols.spaces.records import RecordsStage

SUFFIXES = (*key_schedule.FUNCTIONS, "handshake", "keys", "secrets", *records.FUNCTIONS, "session")


def interface_for(chosen: ChosenRow) -> Interface:
    is_records = isinstance(chosen.stage, RecordsStage)
    return records.RecordsInterface(chosen) if is_records else key_schedule.KeyScheduleInterface(chosen)
