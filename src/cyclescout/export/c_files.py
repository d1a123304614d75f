"""The C of an export: the library's files, the interface to them, and the cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from cyclescout.common.errors import BuildError
from cyclescout.export.figures import Figures
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.key_packing import LAYOUTS_FOLDER
from cyclescout.export.templating import Template, template

_TEST_PROGRAMS = ("test/known_answers.c", "test/timing.c", "test/host.c")
_COMMON = ("test/cases.h", "test/cases.c.j2", *_TEST_PROGRAMS)


def c_files(stages: Sequence[Interface], figures: Mapping[str, Figures]) -> dict[str, str]:
    """All but those of the wipe, which is sized by building these. Stages may bring the same file."""
    files: dict[str, str] = {}
    for path, text in _all_files(stages, figures):
        if files.setdefault(path, text) != text:
            raise BuildError(f"Two stages of the export each have a file {path}, and the two differ.")
    return dict(sorted(files.items()))


def rendered_parts(stages: Sequence[Interface], names_of: Callable[[Interface], Iterable[str]]) -> list[str]:
    return [part.render(stages=users) for part, users in _users(stages, names_of).items()]


def library_sources(files: Iterable[str]) -> list[str]:
    return sorted(path for path in files if path.startswith("src/") and path.endswith(".c"))


def case_sources(files: Iterable[str]) -> list[str]:
    """Without the programs that run them, which need a board's functions."""
    return sorted(
        path for path in files if path.startswith("test/") and path.endswith(".c") and path not in _TEST_PROGRAMS
    )


def _all_files(stages: Sequence[Interface], figures: Mapping[str, Figures]) -> Iterator[tuple[str, str]]:
    header = template("include/cyclescout.h.j2")
    yield header.exported_path, header.render(parts=rendered_parts(stages, lambda stage: stage.header_parts))
    for shared, users in _users(stages, lambda stage: (*_COMMON, *stage.shared_templates)).items():
        yield shared.exported_path, shared.render(stages=users)
    for stage in stages:
        yield from ((f"src/{path}", text) for path, text in stage.library.items())
        for path, name in stage.own_templates.items():
            yield path, template(name, type(stage)).render(stage=stage, figures=figures)
        if stage.layout:
            document = stage.layout.model_dump_json(indent=2, exclude_defaults=True)
            yield f"{LAYOUTS_FOLDER}/{stage.identifier}.json", f"{document}\n"


def _users(
    stages: Sequence[Interface], names_of: Callable[[Interface], Iterable[str]]
) -> dict[Template, list[Interface]]:
    users: dict[Template, list[Interface]] = {}
    for stage in stages:
        for name in names_of(stage):
            users.setdefault(template(name, type(stage)), []).append(stage)
    return users
