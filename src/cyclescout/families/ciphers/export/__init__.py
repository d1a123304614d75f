"""The exported interfaces of ciphers, hashes and TLS records."""

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.plain import PlainInterface
from cyclescout.families.ciphers.export.checked import CheckedInterface
from cyclescout.families.ciphers.export.session import SessionInterface
from cyclescout.families.ciphers.spaces.primitives.stage import SymmetricStage

SUFFIXES = ("context", "init", "associate", "update", "final", "verify", "abort", "streams")


def interface_for(chosen: ChosenRow) -> Interface:
    stage = chosen.stage
    if not isinstance(stage, SymmetricStage):
        return SessionInterface(chosen)
    is_obsolete = stage.primitive.weakness or stage.chosen_mode == "ecb"
    return PlainInterface(chosen) if is_obsolete else CheckedInterface(chosen)
