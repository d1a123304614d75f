"""The errors whose message is meant for the user."""

import difflib
from collections.abc import Iterable

from cyclescout.common.key_text import misplaced_key, without_keys


class CyclescoutError(Exception):
    """A failure that its message explains in full."""


class InputError(CyclescoutError):
    """The user asked for something invalid. Its message may quote them, but never what might be a key."""

    def __init__(self, message: str) -> None:
        super().__init__(without_keys(message))


class BuildError(CyclescoutError):
    """The C code did not compile or link."""


class SimulationError(CyclescoutError):
    """A simulated program faulted, ran away or used an instruction that has no timing."""


class RunawayError(SimulationError):
    """A simulated program did not return within its limit of cycles."""


class MismatchError(CyclescoutError):
    """A computed result differs from the oracle's."""


def suggestion(name: str, valid: Iterable[str]) -> str:
    """Return ' Did you mean …?' if a valid name is close, and nothing otherwise."""
    close = difflib.get_close_matches(name.lower(), list(valid), n=1, cutoff=0.7)
    return f" Did you mean {close[0]!r}?" if close else ""


def refuse_misplaced_key(table: dict[str, object], source: str) -> None:
    if field := misplaced_key(table):
        raise InputError(f"{source} has a private key in {field!r}, which is no place for one. Take it out.")


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> InputError:
    names = list(valid)
    return InputError(f"Unknown {kind} {name[:80]!r}.{suggestion(name, names)} Valid: {', '.join(names)}.")
