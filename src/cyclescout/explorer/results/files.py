"""Reads a result back from its JSON, as this or an earlier version wrote it."""

from pathlib import Path
from typing import Any, Final, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from cyclescout.common.documents import decode_verbatim, read_limited
from cyclescout.common.errors import InputError
from cyclescout.explorer.results import Exploration

SCHEMA_VERSION: Final = 1
MAX_RESULT_BYTES = 256 << 20

Result = TypeVar("Result")


def read_exploration(path: str | Path) -> Exploration:
    """From the JSON report, or from what `--json` printed. Neither holds the call graphs."""
    return as_result(Exploration, read_result_table(Path(path), "exploration"), str(path))


def read_result_table(path: Path, *kinds: str) -> dict[str, Any]:
    try:
        table = from_json(decode_verbatim(read_limited(path, MAX_RESULT_BYTES), str(path)), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from None
    if isinstance(table, dict) and "kind" not in table and "returned" in table and "functions" in table:
        # What `measure --json` printed in version 0.1.0.
        table |= {"kind": "measurement", "status": "succeeded"}
    if not isinstance(table, dict) or table.get("kind") not in kinds or table.get("status") != "succeeded":
        raise InputError(f"{path} does not hold the result of one {' or '.join(kinds)}.")
    if table.get("schema_version", SCHEMA_VERSION) != SCHEMA_VERSION:
        raise InputError(f"{path} was written by a newer version of Cyclescout. Upgrade Cyclescout.")
    return table


def as_result(kind: type[Result], table: dict[str, Any], source: str) -> Result:
    try:
        return TypeAdapter(kind).validate_python(table)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"{source} is damaged at {'.'.join(map(str, problem['loc'])):.200}: {problem['msg']}."
        ) from None
