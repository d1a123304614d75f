"""`--library` and `--library-header`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from cyclescout.common.errors import InputError, unknown_name

LibraryOption = Annotated[
    list[str] | None,
    typer.Option(
        "--library",
        metavar="NAME=FOLDER|FILE.toml",
        help="Also tune your copy of mbedtls, wolfssl or bearssl, or the library of a descriptor. May be repeated.",
    ),
]
LibraryHeaderOption = Annotated[
    list[str] | None,
    typer.Option("--library-header", metavar="[NAME=]FILE", help="Your present settings of a library, to start from."),
]


def chosen_libraries(context: typer.Context, given: Sequence[str] | None, headers: Sequence[str] | None) -> list[str]:
    """Their names, which lead to them for the rest of the command."""
    if not given:
        if headers:
            raise InputError("--library-header needs a library: give --library NAME=FOLDER too.")
        return []
    from cyclescout.families.libraries.finding import Library, by_name, library_named, using_libraries

    def library_of(text: str) -> Library:
        if "=" in text or text.lower().endswith(".toml"):
            return Library.given(text)
        if Path(text).is_dir() or "/" in text:
            raise InputError(f"Say which library is in {text}, as in --library mbedtls={text}.")
        return library_named(text)

    libraries = by_name(map(library_of, given))
    for text in headers or ():
        name, _, path = text.partition("=") if "=" in text else (next(iter(libraries)), "", text)
        if "=" not in text and len(libraries) > 1:
            raise InputError(f"With several libraries, say whose header it is: --library-header {name}={text}.")
        if name not in libraries:
            raise unknown_name("library", name, libraries)
        libraries[name] = replace(libraries[name], present_header=Path(path).expanduser())
    context.with_resource(using_libraries(libraries.values()))
    return list(libraries)
