"""What the library's headers declare, as the compiler reads them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pydantic import TypeAdapter

from cyclescout.common.cache import FileCache, digest
from cyclescout.export.sources import PORTABLE_FLAGS
from cyclescout.native.toolchain.compiler import zig, zig_version

_Node = dict[str, Any]
"""Of clang's syntax tree."""
_DUMP_FLAGS = ("-fsyntax-only", "-Xclang", "-ast-dump=json")


@dataclass(frozen=True)
class Statement:
    text: str
    """With the comment above it."""
    names: tuple[str, ...]


@dataclass(frozen=True)
class Declarations:
    statements: list[Statement] = field(default_factory=list)
    """In an order that compiles, and without inline functions."""
    functions: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    field_types: dict[str, dict[str, str]] = field(default_factory=dict)
    """By the struct's name and the field's."""

    def needed_for(self, names: Iterable[str]) -> list[str]:
        """The statements that declare the names, and all that those mention."""
        wanted, needed = set(names), set[Statement]()
        while more := {statement for statement in self.statements if wanted.intersection(statement.names)} - needed:
            needed |= more
            wanted.update(word for statement in more for word in _identifiers(statement.text))
        return [statement.text for statement in self.statements if statement in needed]


_DECLARATIONS = TypeAdapter(Declarations)


def read_declarations(files: Mapping[str, str], included: Sequence[str]) -> Declarations:
    """What a C file sees that includes those headers. `files` are by their names on the include path."""
    headers = {path: text for path, text in files.items() if path.endswith(".h")}
    key = digest(Path(__file__).read_bytes(), zig_version(), *included, *headers, *headers.values())
    content = FileCache().fetch("builds", key, lambda: _DECLARATIONS.dump_json(_declarations(headers, included)))
    return _DECLARATIONS.validate_json(content)


def _declarations(headers: Mapping[str, str], included: Sequence[str]) -> Declarations:
    found = Declarations()
    names_by_start: dict[tuple[str, int], list[str]] = {}
    ends: dict[tuple[str, int], int] = {}
    fields_by_id: dict[str, dict[str, str]] = {}
    for node in _top_level_nodes(headers, included):
        kind, name, inner = node["kind"], node.get("name"), node.get("inner", [])
        if kind == "RecordDecl" and inner:
            fields = {member.get("name", ""): member["type"]["qualType"] for member in _of_kind("FieldDecl", inner)}
            fields_by_id[node["id"]] = fields
            if name:
                found.field_types[name] = fields
        elif kind == "TypedefDecl":
            for record in _of_kind("RecordType", inner):
                if record["decl"]["id"] in fields_by_id:
                    found.field_types[node["name"]] = fields_by_id[record["decl"]["id"]]
        elif kind == "FunctionDecl":
            found.functions.add(node["name"])
        elif kind == "VarDecl":
            found.constants.add(node["name"])
        if node.get("storageClass") != "static":
            first, last = (_in_source(node["range"][end]) for end in ("begin", "end"))
            place = first["file"], first["offset"]
            ends[place] = last["offset"]
            values = (value["name"] for value in _of_kind("EnumConstantDecl", inner))
            names_by_start.setdefault(place, []).extend(filter(None, (name, *values)))

    # A typedef and the struct within it are two nodes, which end in the same semicolon.
    statements: dict[tuple[str, int], tuple[int, list[str]]] = {}
    for (path, start), names in names_by_start.items():
        end = headers[path].encode().index(b";", ends[path, start]) + 1
        earliest, others = statements.get((path, end), (start, []))
        statements[path, end] = min(start, earliest), others + names
    for (path, end), (start, names) in statements.items():
        found.statements.append(Statement(_with_comment(headers[path].encode(), start, end), tuple(names)))
    return found


def _top_level_nodes(headers: Mapping[str, str], included: Sequence[str]) -> Iterator[_Node]:
    """Those of the library, and not the compiler's own."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path, text in {**headers, "unit.c": "".join(f'#include "{path}"\n' for path in included)}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
        dump = zig("clang", *PORTABLE_FLAGS, *_DUMP_FLAGS, "-I.", "unit.c", folder=folder)
    current_file = ""

    def with_file(node: _Node) -> _Node:
        """The dump names a file only where it changes."""
        nonlocal current_file
        if "offset" in node:
            current_file = node["file"] = Path(node.get("file", current_file)).as_posix()
        return node

    nodes = json.loads(dump, object_hook=with_file)["inner"]
    return (node for node in nodes if not node.get("isImplicit") and _in_source(node["loc"]).get("file") in headers)


def _of_kind(kind: str, nodes: Iterable[_Node]) -> Iterator[_Node]:
    return (node for node in nodes if node.get("kind") == kind)


def _in_source(location: _Node) -> _Node:
    """For what a macro wrote, the place of the macro."""
    place: _Node = location.get("expansionLoc", location)
    return place


def _with_comment(source: bytes, start: int, end: int) -> str:
    if source.endswith(b"*/\n", 0, start):
        opening = source.rindex(b"/*", 0, start)
        start = opening if source.endswith(b"\n", 0, opening) else start
    return source[start:end].decode()


def _identifiers(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL))
