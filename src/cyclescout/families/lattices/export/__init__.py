"""The checked interfaces of the stages of ML-KEM and ML-DSA."""

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.lattices.dsa.task import SignTask
from cyclescout.families.lattices.export.dsa import SignInterface, VerifyInterface
from cyclescout.families.lattices.export.kem import KemInterface
from cyclescout.families.lattices.export.keys import LatticeKeyLayout
from cyclescout.families.lattices.kem.task import KemTask

SUFFIXES = ("generate", "encapsulate", "decapsulate", "decapsulate_checked", "sign", "sign_deterministic", "verify")


def interface_for(chosen: ChosenRow) -> Interface:
    if isinstance(chosen.task, KemTask):
        return KemInterface(chosen)
    return SignInterface(chosen) if isinstance(chosen.task, SignTask) else VerifyInterface(chosen)


def key_layout_type(space_name: str) -> type[KeyLayout]:
    return LatticeKeyLayout
