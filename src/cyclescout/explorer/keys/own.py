"""The keys that a user brings as their own: at most one of each kind."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from cyclescout.common.documents import Document
from cyclescout.explorer.keys.kinds import AnyKey, Key


class KeySet(Document):
    keys: Annotated[tuple[AnyKey, ...], Field(min_length=2, max_length=32)]
    in_one_file: bool = False
    """A server's file holds all that any of its suites needs, so a workload may leave some of it unused."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({key.kind for key in self.keys}) < len(self.keys):
            raise ValueError("expected at most one key of each kind")
        return self


def keys_in(given: Key | KeySet | None) -> tuple[Key, ...]:
    if isinstance(given, KeySet):
        return given.keys
    return (given,) if given else ()


def with_key(given: Key | KeySet | None, key: Key) -> Key | KeySet:
    """Put this key in place of any other of its kind, and keep the rest."""
    others = [other for other in keys_in(given) if other.kind != key.kind]
    return KeySet(keys=(key, *others), in_one_file=isinstance(given, KeySet) and given.in_one_file) if others else key
