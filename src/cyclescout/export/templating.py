"""The texts that an export is made from. One whose name ends in `.j2` or `.part` is a Jinja template."""

import inspect
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cyclescout.export.c_text import c_array, c_string

_OWN_FOLDER = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Template:
    path: Path
    name: str
    folders: tuple[Path, ...] = field(compare=False)
    """Where the templates that it includes are looked for."""

    @property
    def exported_path(self) -> str:
        return self.name.removesuffix(".j2")

    def render(self, **context: Any) -> str:
        if self.path.suffix not in (".j2", ".part"):
            return self.path.read_text()
        return _environment(self.folders).get_template(self.name).render(context)


def template(name: str, owner: type | None = None) -> Template:
    """From the `templates` folder beside the class `owner` or one of its bases, or else from the export's own."""
    bases = owner.__mro__[:-1] if owner else ()
    folders = (*dict.fromkeys(Path(inspect.getfile(base)).with_name("templates") for base in bases), _OWN_FOLDER)
    path = next((folder / name for folder in folders if (folder / name).is_file()), None)
    if path is None:
        raise FileNotFoundError(f"There is no template {name}.")
    return Template(path, name, folders)


@cache
def _environment(folders: tuple[Path, ...]) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(folders), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters.update(c_string=c_string, markdown=_markdown)
    environment.globals.update(c_array=c_array)
    return environment


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&#!~])", r"\\\1", text)
