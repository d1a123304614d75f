"""What follows a TLS 1.2 handshake: deriving the keys, setting them up, and sending records under a suite."""

from random import Random

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, RsaPrivateKey
from cyclescout.explorer.spaces.space import Configuration, Parameters, Stage
from cyclescout.explorer.spaces.tls_records.axes import AXES, CONVENTIONAL, configuration_of, conflict
from cyclescout.explorer.spaces.tls_records.task import TlsRecordsStage, TlsRecordsTask
from cyclescout.native.calls import Run
from cyclescout.native.library.symmetric.tls_suites import PART, Session, record_layers

_SURVEY_BYTES = 200
_SURVEY_RECORD_BYTES = 128


class TlsRecords:
    name = "tls-records"
    description = "The key derivation, key set-up and records of TLS 1.2, under each suite"
    part = PART
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = TlsRecordsStage
    default_key_bits = 0
    """Each suite has its own."""

    def conflict(self, parameters: Parameters) -> str | None:
        return conflict(parameters)

    def configuration(self, parameters: Parameters) -> Configuration:
        return configuration_of(parameters)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        return None

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        """A size of key is the handshake's."""
        if data is not None:
            raise InputError(f"Stage {stage.name} sends seeded data, and takes no input.")
        return stage

    def keyed(self, stage: Stage, key: Key) -> Stage:
        raise InputError(f"Stage {stage.name} sends records, and takes no RSA key or group.")

    def task(self, stage: Stage, seed: int, private_key: RsaPrivateKey | None = None) -> TlsRecordsTask:
        assert isinstance(stage, TlsRecordsStage)
        return TlsRecordsTask(stage, seed)

    def survey(self, key_bits: int, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        session = Session.drawn(Random("survey"), _SURVEY_BYTES, _SURVEY_RECORD_BYTES, is_resumed=False)
        return [layer.run(session) for layer in record_layers() if layer.needs <= capabilities]
