"""The fields for a user's key and certificates. Their text is never sent back, yet never dropped without a word."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from pydantic import ValidationError
from pydantic_core import to_json

from cyclescout.app.dashboard.controls import Control
from cyclescout.app.dashboard.rendering import Fields
from cyclescout.explorer import Options
from cyclescout.explorer.keys import keys_in

NOT_KEPT = "not-kept"
"""In place of what was read earlier: the user gave a key, and the page does not have it."""


@dataclass(frozen=True, slots=True)
class OwnKey:
    control: Control
    is_wanted: bool
    """Whether the user gave one, now or earlier."""
    is_missing: bool
    kept_json: str = NOT_KEPT
    """A public key, a group, a chain, or a private key's shape."""
    kept_words: str = ""

    @classmethod
    def of(cls, control: Control, fields: Fields) -> Self:
        given = control.read(fields)
        if given is None:
            return cls(control, control.earlier_name in fields, is_missing=control.earlier_name in fields)
        with suppress(ValidationError):
            read = Options.model_validate({control.name: given})
            return cls(control, True, False, kept_json(read, control), _in_words(read))
        return cls(control, is_wanted=True, is_missing=False)


def kept_json(options: Options, control: Control) -> str:
    """Empty if the options have no such key."""
    shape = options.model_dump(mode="json", exclude_none=True).get(control.name)
    return to_json(shape).decode() if shape else ""


def _in_words(options: Options) -> str:
    if options.chain:
        return f"the certificates of {options.chain.subject}"
    return " and ".join(f"the {key.description}" for key in keys_in(options.key))
