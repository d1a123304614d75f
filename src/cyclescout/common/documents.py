"""Reading the TOML that users write, with errors that name the key and what it expects."""

import json
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from cyclescout.common.errors import InputError, refuse_misplaced_key, suggestion, unknown_name
from cyclescout.common.files import is_file

MAX_DOCUMENT_BYTES = 1 << 20
UNQUOTED = "unquoted"
"""The type of a validation error whose input may be secret."""
_MAX_PROBLEMS_SHOWN = 5
_MAX_KEY_PARTS = 32
_MAX_BARE_CHARACTERS = 3500
_CURLY_QUOTES = "\u201c\u201d\u2018\u2019"
# A string that is never closed matches to the end, which keeps the search linear.
_STRING_OR_SPACE = re.compile(
    r"""(?s)#[^\n]*|"{3}(?:\\.|[^\\])*?\\?(?:"{3,5}|\Z)|'{3}.*?(?:'{3,5}|\Z)|"(?:\\.|[^"\n])*"?|'[^'\n]*'?|\xa0"""
)


def _printable(text: str) -> str:
    # Persian, Indic scripts and emoji need the two joiners.
    if not re.sub(r"[\s\u200c\u200d]", "", text).isprintable():
        raise ValueError("control characters are not allowed")
    return " ".join(text.split())


Name = Annotated[str, Field(min_length=1, max_length=64, pattern=r"\S"), AfterValidator(_printable)]
Prose = Annotated[str, Field(max_length=2000), AfterValidator(_printable)]


class Document(BaseModel):
    """A table of a user's file: frozen, and strict about its keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                hint = f"{suggestion(str(key), cls.model_fields)} Valid keys: {', '.join(cls.model_fields)}"
                raise PydanticCustomError(
                    "unknown_key", "unknown key {key}.{hint}", {"key": repr(key)[:80], "hint": hint}
                )
        return table


Model = TypeVar("Model", bound=BaseModel)


def read_limited(path: Path, max_bytes: int = MAX_DOCUMENT_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > max_bytes:
        raise InputError(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    return content


def decode_text(content: bytes) -> str:
    """For finding ASCII amid noise, as in a console's log. What is not text becomes U+FFFD, and spaces are plain."""
    return _decoded(content, "replace").replace("\xa0", " ")


def decode_verbatim(content: bytes, source: str = "The text") -> str:
    """For a document, where every letter counts."""
    try:
        return _decoded(content, "strict")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{source} is not UTF-8 or UTF-16 text at line {line}. Save it as UTF-8.") from None


def _decoded(content: bytes, errors: str) -> str:
    text = content.decode(json.detect_encoding(content), errors)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def parse_hex(text: str) -> bytes:
    """Read bytes as people paste them: with spaces, line breaks, colons or commas between them, or 0x before."""
    digits = re.sub(r"(?<![0-9a-f])0x|[\s:,]", "", text.lower())
    if stray := re.search(r"[^0-9a-f]", digits):
        raise ValueError(f"expected hexadecimal digits, but found {stray[0]!r}")
    if len(digits) % 2:
        raise ValueError("expected two hexadecimal digits for each byte, but their number is odd")
    return bytes.fromhex(digits)


def unfenced(text: str) -> str:
    """Without the code fence of the Markdown that it was copied from. Its lines keep their numbers."""
    fenced = re.fullmatch(r"(?s)(\s*)```\w*(\n.*\n)```\s*", text)
    return fenced[1] + fenced[2] if fenced else text


def parse_toml(text: str, source: str) -> dict[str, Any]:
    text = unfenced(text)
    if "\xa0" in text:
        # Inside a string, a no-break space is the user's data.
        text = _STRING_OR_SPACE.sub(lambda found: " " if found[0] == "\xa0" else found[0], text)
    _refuse_excesses(text, source)
    try:
        table = tomllib.loads(text)
    except RecursionError:
        raise InputError(f"{source} is nested too deeply.") from None
    except ValueError as error:
        hint = ' It has curly quotes; TOML needs straight ones (").' if set(text) & set(_CURLY_QUOTES) else ""
        raise InputError(f"{source} is not valid TOML: {error}.{hint}") from None
    if not table:
        raise InputError(f"{source} is empty.")
    refuse_misplaced_key(table, source)
    return table


def _refuse_excesses(text: str, source: str) -> None:
    """tomllib takes time and memory by the square of a key's parts, and reads numbers that Python cannot print."""
    bare = _STRING_OR_SPACE.sub(" ", text)
    if re.search(rf"(?:\.[^.=,\n]*+){{{_MAX_KEY_PARTS}}}", bare):
        raise InputError(f"{source} is nested too deeply: a key may have {_MAX_KEY_PARTS} parts.")
    if re.search(rf"\b\w{{{_MAX_BARE_CHARACTERS + 1}}}", bare):
        raise InputError(f"{source} has a key or number of over {_MAX_BARE_CHARACTERS:,} characters. Put it in quotes.")


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(decode_verbatim(read_limited(path), str(path)), str(path))


def validate(model: type[Model], table: Mapping[str, Any], source: str) -> Model:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        problems = [_describe(problem) for problem in error.errors()[:_MAX_PROBLEMS_SHOWN]]
        raise InputError(f"{source}: " + "\n  ".join(problems)) from None


def _describe(problem: ErrorDetails) -> str:
    parts = (part for part in problem["loc"] if part != "[key]")
    key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part[:80]}" for part in parts).lstrip(".")
    if problem["type"] == "missing":
        return f"{key}: this key is required."
    if problem["type"] == "too_short" and not problem["input"]:
        return f"{key}: expected at least one."
    message = problem["msg"].removeprefix("Value error, ").replace("Input should be", "expected").rstrip(".")
    if problem["type"] != UNQUOTED and not isinstance(problem["input"], dict | list):
        message += f" (got {problem['input']!r:.60})"
    return f"{key}: {message}." if key else f"{message}."


def builtin_files(*folders: Path) -> dict[str, Path]:
    """By name."""
    return dict(sorted((path.stem, path) for folder in folders for path in folder.glob("*.toml")))


def locate(kind: str, name_or_path: str | Path, builtin: Mapping[str, Path]) -> Path:
    """Find the file behind a built-in name or a path."""
    if isinstance(name_or_path, str) and name_or_path in builtin:
        return builtin[name_or_path]
    path = Path(name_or_path)
    if path.suffix or len(path.parts) > 1 or is_file(path):
        return path
    raise unknown_name(kind, str(name_or_path), builtin)
