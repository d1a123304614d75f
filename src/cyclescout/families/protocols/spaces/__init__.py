"""The symmetric work of TLS 1.3. Its stages share the axis `suite`."""

from cyclescout.families.protocols.spaces.key_schedule import KeySchedule
from cyclescout.families.protocols.spaces.records import Records

SPACES = (KeySchedule(), Records())
