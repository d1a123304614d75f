"""What a workload knows beyond its list of stages: the lengths that follow from its keys, and what it sends and holds.

A workload's `protocol` names one of the `PROTOCOLS` in some family's package `workloads`. That package may also have
`CHOICES`: the settings whose values `cyclescout choose` puts side by side.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cyclescout.common.errors import unknown_name
from cyclescout.explorer.keys import Chain
from cyclescout.explorer.registry import FAMILIES
from cyclescout.explorer.spaces.space import SettingValue
from cyclescout.explorer.workloads.keying import KeyedStage

Values = Mapping[str, SettingValue]


@dataclass(frozen=True, slots=True)
class Holding:
    """RAM that is in use during a stage, besides the stage's own."""

    size_bytes: int = 0
    workspaces_of: tuple[str, ...] = ()
    """Other stages, whose state lives on."""


@dataclass(frozen=True, slots=True)
class Transfer:
    """One kind of message, with the headers and tags of its records."""

    name: str
    is_sent: bool
    size_bytes: int


@dataclass(frozen=True, slots=True)
class Scheme:
    """What the value of a setting stands for."""

    title: str
    security_bits: int
    """As its standard states it, against a classical computer."""
    is_post_quantum: bool
    sizes: dict[str, int]
    """In bytes, by what they are of: its key and its signature, say."""
    stages: tuple[str, ...] = ()
    """Those that compute it."""


@dataclass(frozen=True, slots=True)
class Account:
    schemes: dict[str, Scheme]
    """By setting."""
    transfers: tuple[Transfer, ...] = ()
    link_kbps: int = 0
    facts: tuple[str, ...] = ()
    """Sentences for the verdict's answer."""
    notes: tuple[str, ...] = ()
    """And for its caveats."""


class Protocol(ABC):
    """Its methods raise InputError for settings or stages that do not go together."""

    @abstractmethod
    def completed(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> list[KeyedStage]:
        """With the lengths that depend on other stages, and without any stage that these keys do not need."""

    @abstractmethod
    def account(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> Account:
        """Of the completed stages. A shared setting has the value that won."""

    def holdings(self, stages: Sequence[KeyedStage], values: Values, chain: Chain | None) -> dict[str, Holding]:
        """By stage."""
        return {}


@dataclass(frozen=True, slots=True)
class SchemeChoice:
    setting: str
    description: str
    workloads: tuple[str, ...]
    """Those that have the setting, the usual one first."""


def protocol_named(name: str) -> Protocol:
    known: dict[str, Protocol] = _declared("PROTOCOLS")
    if name not in known:
        raise unknown_name("protocol", name, known)
    return known[name]


def scheme_choices() -> dict[str, SchemeChoice]:
    """By setting."""
    return _declared("CHOICES")


def _declared(table: str) -> dict[str, Any]:
    tables = (getattr(family.module("workloads"), table, {}) for family in FAMILIES)
    return {name: entry for found in tables for name, entry in found.items()}
