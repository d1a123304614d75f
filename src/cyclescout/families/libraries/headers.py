"""The text of a library's header of settings."""

import shlex
from collections.abc import Collection, Mapping

from cyclescout.explorer.results import Header
from cyclescout.families.libraries.descriptor import Definition
from cyclescout.families.libraries.finding import Library


def line_of(name: str, definition: Definition) -> str:
    if definition is False:
        return f"#undef {name}"
    return f"#define {name}" if definition is True else f"#define {name} {definition}"


def starting_text(library: Library, work: Collection[str]) -> str:
    """The user's header, or that of the library as it comes for these operations and parameter sets."""
    if library.present_text is not None:
        return f"{library.present_text.rstrip()}\n"
    rules = library.descriptor.header
    lines = (line_of(*macro) for macro in rules.macros_with(work).items())
    return "".join(f"{line}\n" for line in (rules.text.strip(), *lines) if line)


def changed_text(start: str, changes: Mapping[str, Definition]) -> str:
    if not changes:
        return start
    lines = (line for name in changes for line in dict.fromkeys((f"#undef {name}", line_of(name, changes[name]))))
    # The empty line ends a last line of the user's that has a backslash.
    return "\n".join((start, "/* The changes that Cyclescout found. */", *lines, ""))


def exported_header(library: Library, text: str, isa_name: str, level: str) -> Header:
    rules = library.descriptor.header
    flags = shlex.join([f"-{level}", *rules.reading_flags]).replace("*/", "* /")
    comment = (
        f"/* Settings of {f'{library.name} {library.version}'.strip()} for {isa_name}. Save this as {rules.name} on "
        f"the include path, and compile\n * the library and all that uses it with: {flags} */\n"
    )
    return Header(rules.name, comment + text)
