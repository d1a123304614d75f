"""Reads a request, from a body or a file."""

import re
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from cyclescout.app.limits import MAX_NESTING
from cyclescout.app.service.requests import BatchRequest
from cyclescout.common.documents import decode_verbatim, parse_toml, read_limited, unfenced, validate
from cyclescout.common.errors import InputError, refuse_misplaced_key


def read_batch_file(path: Path) -> BatchRequest:
    content = read_limited(path)
    table = parse_table(
        content, str(path), is_json=_plain_json(decode_verbatim(content, str(path))).lstrip().startswith("{")
    )
    return validate(BatchRequest, {"name": path.stem[:64], **table}, str(path))


def parse_table(content: bytes, source: str, *, is_json: bool) -> dict[str, Any]:
    text = decode_verbatim(content, source)
    table = _parse_json(text, source) if is_json else parse_toml(text, source)
    level: list[Any] = [table]
    for _ in range(MAX_NESTING):
        inside = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise InputError(f"{source} is nested more deeply than the limit of {MAX_NESTING} levels.")
    return table


def _parse_json(text: str, source: str) -> dict[str, Any]:
    try:
        table = from_json(_plain_json(text), allow_inf_nan=False)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise InputError(f"{source} is nested more deeply than the limit of {MAX_NESTING} levels.") from None
        raise InputError(f"{source} is not valid JSON: {error}.") from None
    if not isinstance(table, dict):
        raise InputError(f"{source} must be a JSON object.")
    refuse_misplaced_key(table, source)
    return {key: _with_whole_numbers(value) for key, value in table.items()}


def _plain_json(text: str) -> str:
    """Without the lines of comment that editors allow. No string spans lines, so none is touched."""
    return re.sub(r"(?m)^[ \t]*//.*", "", unfenced(text))


def _with_whole_numbers(value: Any) -> Any:
    """JSON has one kind of number, and many programs write 2048 as 2048.0."""
    if isinstance(value, dict):
        return {key: _with_whole_numbers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_whole_numbers(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1 << 53 else value
