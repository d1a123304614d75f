"""What all forms share: errors that stand at their fields, and a state that lives in the page's address."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from pydantic import ValidationError

from cyclescout.app.api.problems import field_problems
from cyclescout.app.dashboard.controls import Control
from cyclescout.app.dashboard.rendering import Fields, page, see
from cyclescout.app.errors import FieldError, QueueFullError
from cyclescout.common.errors import InputError
from cyclescout.common.key_text import without_keys

WHOLE_FORM = "form"
"""Where an error stands that no single field is to blame for."""
_ADDRESS_HEADER = "Form-Address"
_MAX_ADDRESS_CHARACTERS = 6000
"""Proxies commonly refuse a request line of 8 KiB."""
_STATES_A_KEY = re.compile(r"\bkey\s*[=.\]]")
"""As a workload's stage may."""
_PLAIN_WORDS = {
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "greater than": "more than",
    "a valid integer": "a whole number",
    "a valid number": "a number",
    "String should have": "expected",
    "Field required": "this is needed",
    "--bits": "“Key size”",
}


@dataclass
class Form(ABC):
    fields: Fields
    errors: dict[str, str] = field(default_factory=dict, kw_only=True)
    """By place."""

    @property
    @abstractmethod
    def path(self) -> str: ...

    @property
    @abstractmethod
    def labels(self) -> dict[str, str]:
        """Of each place where it can show an error."""

    @abstractmethod
    def choices_made(self) -> list[tuple[str, str]]:
        """The query that fills in a new form as this one is."""

    def example(self, place: str) -> str | None:
        """A value that would do there."""
        return None

    def place_of(self, path: str) -> str:
        """From a field's path in the request."""
        return path.partition(".")[0]

    def text(self, name: str) -> str:
        """What a field shows again."""
        return self.fields.get(name, "").strip()

    def typed(self, *names: str) -> list[tuple[str, str]]:
        return [(name, text) for name in names for text in self.fields.getlist(name) if text.strip()]

    def changed(self, controls: Iterable[Control]) -> list[tuple[str, str]]:
        names = (control.name for control in controls if control.kind != "key" and control.is_changed(self.fields))
        return self.typed(*names)

    @property
    def address(self) -> str:
        """Text that may be a key, or is too long, leaves a mark in its place that the form will not start with."""
        query, room = [], _MAX_ADDRESS_CHARACTERS
        for name, text in self.choices_made():
            pair = urlencode({name: text})
            if len(pair) > room or without_keys(text) != text or _STATES_A_KEY.search(text):
                pair = urlencode({name: "# Paste it again." if name.endswith("toml") else "?"})
            query.append(pair)
            room -= len(pair)
        return f"{self.path}?{'&'.join(query)}".removesuffix("?")

    def note(self, place: str, cause: str) -> None:
        """A cause that is no sentence of its own, such as "expected a number", follows the field's label."""
        place = place if place in self.labels else WHOLE_FORM
        for theirs, ours in _PLAIN_WORDS.items():
            cause = cause.replace(theirs, ours)
        if place != WHOLE_FORM and cause[0].islower():
            cause = f"{self.labels[place].partition(' (')[0]}: {cause}"
        if example := self.example(place):
            cause = f"{re.sub(', such as .*', '.', cause)} Try {example}."
        self.errors.setdefault(place, cause)

    @contextmanager
    def noting_errors(self, place: str = WHOLE_FORM) -> Iterator[None]:
        try:
            yield
        except ValidationError as error:
            for problem in field_problems(error.errors()):
                self.note(self.place_of(problem.field), problem.detail)
        except FieldError as error:
            # The label takes the place of the field's name in the API.
            self.note(self.place_of(error.field), re.sub(rf"(?s)^.*\b\w*{error.field}: ", "", str(error)))
        except InputError as error:
            self.note(place, str(error))
        except QueueFullError as error:
            self.note(WHOLE_FORM, str(error))


def is_live(request: Request) -> bool:
    """Whether the page stays as it is, with its pasted keys and chosen files, and takes only parts of the answer."""
    return "hx-request" in request.headers


def update(request: Request, form: Form, template: str, **context: Any) -> Response:
    """The parts that a live form replaces."""
    response = page(request, template, form=form, **context)
    response.headers[_ADDRESS_HEADER] = form.address
    return response


def go_on(request: Request, form: Form, address: str) -> Response:
    """After a form has done its work. Back then leads to the form as it was sent."""
    return (
        Response(headers={_ADDRESS_HEADER: form.address, "HX-Redirect": address}) if is_live(request) else see(address)
    )
