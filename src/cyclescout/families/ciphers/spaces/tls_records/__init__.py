"""What follows a TLS 1.2 handshake: deriving the keys, setting them up, and the records of both directions."""

from random import Random

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Key, PrivateKey
from cyclescout.explorer.spaces.parameter_sets import ParameterSet
from cyclescout.explorer.spaces.space import Configuration, Parameters, Space, Stage
from cyclescout.families.ciphers.spaces.tls_records.axes import AXES, CONVENTIONAL, configuration_of, conflict, layer_of
from cyclescout.families.ciphers.spaces.tls_records.stage import TlsRecordsStage
from cyclescout.families.ciphers.spaces.tls_records.task import TlsRecordsTask
from cyclescout.families.ciphers.stimuli import recipes
from cyclescout.families.ciphers.symmetric.tls_suites import MASTER_BYTES, SUITES, TLS_BUILD, record_layers
from cyclescout.families.ciphers.symmetric.tls_traffic import Traffic, drawn_handshake
from cyclescout.macromodels.recipe import Recipes
from cyclescout.native.calls import Run

_SURVEY_BYTES = 200
_SURVEY_RECORD_BYTES = 128


class TlsRecords(Space):
    name = "tls-records"
    description = "The key derivation, key set-up and records of TLS 1.2, under each suite"
    build = TLS_BUILD
    axes = AXES
    conventional = CONVENTIONAL
    stage_type = TlsRecordsStage

    def conflict(self, parameters: Parameters) -> str | None:
        return conflict(parameters)

    def configuration(self, parameters: Parameters) -> Configuration:
        return configuration_of(parameters)

    def objection(self, stage: Stage, configuration: Configuration) -> str | None:
        assert isinstance(stage, TlsRecordsStage)
        suite = layer_of(configuration.parameters).suite
        if stage.key_exchange in (None, *suite.numbers):
            return None
        return (
            f"TLS has no suite of {suite.title} with key_exchange={stage.key_exchange}; "
            f"it needs key_exchange={' or '.join(suite.numbers)}"
        )

    def adjusted(self, stage: Stage, key_bits: int | None, data: bytes | None) -> Stage:
        """A size of key is the handshake's, and so that of a pre-master secret from DHE."""
        if data is not None:
            raise InputError(f"Stage {stage.name} sends seeded data, and takes no input.")
        return stage.changed(group_bits=key_bits) if key_bits else stage

    def keyed(self, stage: Stage, key: Key) -> Stage:
        raise InputError(f"Stage {stage.name} sends records, and takes no key or group of yours.")

    def task(self, stage: Stage, seed: int, private_key: PrivateKey | None = None) -> TlsRecordsTask:
        assert isinstance(stage, TlsRecordsStage)
        return TlsRecordsTask(stage, seed)

    def sized(self, key_bits: int) -> ParameterSet:
        """Each suite has its own size of key, so one calibration serves all."""
        return self.parameter_sets[0]

    def survey(self, parameter_set: ParameterSet, capabilities: frozenset[str] = frozenset()) -> list[Run]:
        random = Random("survey")
        runs: list[Run] = []
        data = random.randbytes(_SURVEY_BYTES)
        for suite in SUITES.values():
            layers = [layer for layer in record_layers() if layer.suite is suite and layer.needs <= capabilities]
            for mac_is_outside in (True, False) if suite.kind == "cbc" else (False,):
                handshake = drawn_handshake(
                    random, MASTER_BYTES, is_server=False, is_extended=True, encrypt_then_mac=mac_is_outside
                )
                runs += map(Traffic.of(suite, handshake, data, data, _SURVEY_RECORD_BYTES).run, layers)
        return runs

    def recipes(self, capabilities: frozenset[str]) -> Recipes:
        return recipes(self.build, capabilities)
