"""Settings from the variables that begin with CYCLESCOUT_."""

import os
from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from cyclescout.common.errors import InputError

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Count = Annotated[int, Field(ge=1, lt=10**9)]
Record = TypeVar("Record", bound="DataclassInstance")
_PREFIX = "CYCLESCOUT_"


def from_environment(record_type: type[Record]) -> Record:
    """Fill a dataclass, whose field `lease_s` is CYCLESCOUT_LEASE_S. An empty variable leaves the default."""
    given = {
        name.removeprefix(_PREFIX).lower(): os.environ[name].strip() for name in os.environ if name.startswith(_PREFIX)
    }
    chosen = {field.name: given[field.name] for field in fields(record_type) if given.get(field.name)}
    # Building the validator takes milliseconds, and every write to the cache comes here.
    if not chosen:
        return record_type()
    try:
        return TypeAdapter(record_type).validate_python(chosen)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{_PREFIX}{problem['loc'][0]}".upper() + f": {problem['msg']}, not {problem['input']!r:.80}."
        ) from None
