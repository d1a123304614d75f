"""From a name to a copy of a library. Its paths come from the command line or the environment, never from a request."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from cyclescout.common import units
from cyclescout.common.documents import decode_text, read_limited
from cyclescout.common.errors import InputError, suggestion
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.families.libraries.descriptor import Descriptor, load_descriptors, matches
from cyclescout.native.targets import Target

VARIABLE = "CYCLESCOUT_LIBRARIES"
_MAX_VERSION_FILE_BYTES = 16 << 20


@dataclass(frozen=True, eq=False)
class Library:
    name: str
    descriptors: Sequence[Descriptor]
    """One for each line of versions."""
    folder: Path
    present_header: Path | None = None

    @classmethod
    def given(cls, text: str) -> Self:
        """From `NAME=FOLDER`, `DESCRIPTOR.toml` or `DESCRIPTOR.toml=FOLDER`."""
        described, _, folder = (part.strip() for part in text.partition("="))
        descriptors = load_descriptors(described)
        own = descriptors[0]
        if not (chosen := Path(folder).expanduser().absolute() if folder else own.folder):
            raise InputError(f"Say where the source of {own.name} is: {described}=FOLDER.")
        return cls(own.name, descriptors, chosen, own.present_header)

    @property
    def descriptor(self) -> Descriptor:
        """That for the version in its folder. Raises InputError for a wrong folder or an unknown version."""
        return self._identified[0]

    @property
    def version(self) -> str:
        """Empty if its source does not say."""
        return self._identified[1]

    @cached_property
    def sources(self) -> list[str]:
        """Relative to its folder."""
        try:
            paths = {path for pattern in self.descriptor.sources for path in self.folder.glob(pattern)}
        except (ValueError, NotImplementedError):
            raise InputError(f"The sources of {self.name} must be patterns within its folder, such as *.c.") from None
        if not paths:
            raise InputError(f"{self.folder} has no file like {self.descriptor.sources[0]}. {self._advice}")
        return sorted(str(path.relative_to(self.folder)) for path in paths if path.is_file())

    @cached_property
    def present_text(self) -> str | None:
        return decode_text(read_limited(self.present_header)) if self.present_header else None

    def check(self) -> None:
        """Raises InputError for what is wrong with its files."""
        _ = self.sources, self.present_text

    @property
    def _advice(self) -> str:
        return f"Give the top folder of the source of {self.name}, not that of its headers or its build."

    @cached_property
    def _identified(self) -> tuple[Descriptor, str]:
        if not self.folder.is_dir():
            raise InputError(f"There is no folder {self.folder}. {self._advice}")
        found = ""
        for descriptor in self.descriptors:
            if not (rule := descriptor.version) or (not rule.pattern and (self.folder / rule.file).is_file()):
                return descriptor, ""
            if rule.pattern and (self.folder / rule.file).is_file():
                text = decode_text(read_limited(self.folder / rule.file, _MAX_VERSION_FILE_BYTES))
                if stated := re.search(rule.pattern, text):
                    found = re.sub(r"[^\w.+-]", "", stated[1])[:32]
                    if matches(rule.known, [found]):
                        return descriptor, found
        rules = [descriptor.version for descriptor in self.descriptors if descriptor.version]
        if not found:
            raise InputError(f"{self.folder} has no {rules[-1].file} that tells its version. {self._advice}")
        raise InputError(
            f"{self.folder} holds {self.name} {found}, and the known versions are "
            f"{units.listed([pattern for rule in rules for pattern in rule.known])}. To try it, write a descriptor "
            f'that extends {self.name} and has `version.known = ["{found}"]`.'
        )


_chosen: ContextVar[tuple[Library, ...]] = ContextVar("libraries", default=())


@contextmanager
def using_libraries(libraries: Iterable[Library]) -> Iterator[None]:
    """For the explorations of this thread. They come before the environment's of the same name."""
    token = _chosen.set(tuple(libraries))
    try:
        yield
    finally:
        _chosen.reset(token)


def operators_libraries() -> dict[str, Library]:
    """Those of the environment, by name."""
    entries = filter(None, map(str.strip, re.split("[,\n]", os.environ.get(VARIABLE, ""))))
    try:
        return by_name(map(Library.given, entries))
    except InputError as error:
        raise InputError(f"{VARIABLE}: {error}") from None


def by_name(libraries: Iterable[Library]) -> dict[str, Library]:
    named: dict[str, Library] = {}
    for library in libraries:
        if named.setdefault(library.name, library) is not library:
            raise InputError(f"Two libraries are named {library.name}. Give one a descriptor with another name.")
    return named


def library_named(name: str) -> Library:
    if chosen := next((library for library in _chosen.get() if library.name == name), None):
        return chosen
    if name not in (offered := operators_libraries()):
        others = f"{suggestion(name, offered)} It has {units.listed(list(offered))}." if offered else ""
        raise InputError(
            f"{VARIABLE} names no library {name[:80]!r}.{others} Add it there, or give --library NAME=FOLDER."
        )
    return offered[name]


def core_for_libraries(platform: Platform) -> Target:
    if not platform.core:
        raise InputError(
            f"A library is ranked on the simulator, and {platform.target.name} is {platform.summary}. "
            "Choose a simulated target."
        )
    return platform.core
