"""What the command line and every process's log do about a private key that was given in the wrong place."""

import sys
from collections.abc import Sequence
from typing import Any, TextIO, cast

from cyclescout.common.errors import InputError
from cyclescout.common.key_text import holds_private_key, without_keys


def refuse_key_in_arguments(arguments: Sequence[str]) -> None:
    # Joined, since a shell splits an unquoted key into words.
    if holds_private_key(" ".join(arguments)):
        raise InputError("An argument holds a private key. Save the key, and give --key the name of a file.")


def hide_keys_on_stderr() -> None:
    """Usage errors, tracebacks and logs all quote their input, and all pass through here."""
    if not isinstance(sys.stderr, _Hiding):
        sys.stderr = cast(TextIO, _Hiding(sys.stderr))


class _Hiding:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(without_keys(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        # Click would write to the binary buffer, past this filter, when it dislikes the encoding.
        if name == "buffer":
            raise AttributeError(name)
        return getattr(self._stream, name)
