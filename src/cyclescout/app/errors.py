"""The application's errors. The API gives each its status in one place, `api/problems.py`."""

from collections.abc import Iterator
from contextlib import contextmanager

from cyclescout.common.errors import CyclescoutError, InputError


class StorageError(CyclescoutError):
    """The database cannot be reached, read or written."""


class NotFoundError(InputError):
    """Nothing is stored under an id."""


class ConflictError(InputError):
    """The request is valid, but not in the state that things are in."""


class QueueFullError(CyclescoutError):
    """Too many jobs are waiting."""


class CheckFailedError(CyclescoutError):
    """The work was done, and a check that the user asked for failed."""


class FieldError(InputError):
    """One field of a request is at fault, so a form can show the message beside it."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def blaming(field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(field, str(error)) from None
