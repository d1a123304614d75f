"""Which of a stage's cases runs, and with which key or size."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import Chain, ChainLink, Key, keys_in
from cyclescout.explorer.options import Options
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.space import Stage

Source = Literal["--key", "--chain", "seed"]


@dataclass(frozen=True, slots=True)
class Case:
    stage: Stage
    """An ordinary one, with the settings that it takes written in."""
    is_chosen: bool
    """By the settings. A key can overrule them."""
    settings: frozenset[str]
    """The options that it took a value from."""


@dataclass(frozen=True, slots=True)
class KeyedStage:
    stage: Stage
    case: Case
    source: Source
    own_key: Key | None = None
    """Which of the user's own it took."""
    size_option: str | None = None
    """The one that gives its size if no key does: `bits`, or one with a scope."""
    link: ChainLink | None = None
    """The signature of the user's chain that it verifies."""


def keyed(cases: Sequence[Case], link: ChainLink | None, options: Options) -> KeyedStage | None:
    """A key goes to the chosen case if that can take it, and else to the first that can. None if no case is left."""
    cases = sorted(cases, key=lambda case: not case.is_chosen)
    key_from, chain = cases[0].stage.key_from, options.chain
    if link:
        return replace(_first_from_chain(cases, lambda stage: SPACES[stage.space].linked(stage, link)), link=link)
    if chain and key_from == "peer":
        if chain.key and any(not objection_to_key(case.stage, chain.key) for case in cases):
            return _first_from_chain(cases, partial(_with_key, key=chain.key))
        # A signature that cannot be counted is named, but no secret can be encrypted to a key of another kind.
        if cases[0].stage.has_secret:
            raise InputError(
                f"Stage {cases[0].stage.name} needs the other party's key, but the key of {chain.subject} is "
                f"{chain.algorithm}, so no peer would agree to it. Bring the chain of a key that it takes, or take a "
                "handshake in which that key only signs."
            )
        return None
    for case in cases if key_from == "own" else ():
        for key in keys_in(options.key):
            if not objection_to_key(case.stage, key):
                return KeyedStage(_with_key(case.stage, key), case, "--key", key)
    return KeyedStage(cases[0].stage, cases[0], "seed") if cases[0].is_chosen else None


def counted_links(chain: Chain, cases: Sequence[Stage]) -> list[ChainLink]:
    """Those that one of the cases can verify."""

    def verifies(stage: Stage, link: ChainLink) -> bool:
        with suppress(InputError):
            return bool(SPACES[stage.space].linked(stage, link))
        return False

    return [link for link in chain.links if any(verifies(stage, link) for stage in cases)]


def objection_to_key(stage: Stage, key: Key) -> InputError | None:
    try:
        _with_key(stage, key)
    except InputError as objection:
        return objection
    return None


def with_size(stages: Iterable[KeyedStage], key_bits: int) -> list[KeyedStage]:
    """A space that has no such keys keeps its own size, unless none has them: then its refusal stands."""
    stages = list(stages)
    sized = {one.stage.space for one in stages if one.source == "seed" and one.stage.parameter_set.key_bits}
    lacking = {space for space in sized if not _has_size(space, key_bits)}
    return [
        replace(one, stage=SPACES[one.stage.space].adjusted(one.stage, key_bits, None))
        if one.source == "seed" and (one.stage.space not in lacking or lacking == sized)
        else one
        for one in stages
    ]


def _has_size(space: str, key_bits: int) -> bool:
    try:
        SPACES[space].sized(key_bits)
    except InputError:
        return False
    return True


def _first_from_chain(cases: Sequence[Case], with_key: Callable[[Stage], Stage]) -> KeyedStage:
    objections = []
    for case in cases:
        try:
            return KeyedStage(with_key(case.stage), case, "--chain")
        except InputError as objection:
            objections.append(objection)
    raise objections[0]


def _with_key(stage: Stage, key: Key) -> Stage:
    return SPACES[stage.space].keyed(stage, key)
