"""A checked interface on byte strings, made from a list of functions.

A family's subclass gives `functions`. The export writes the header and the README's part, the checks of every pointer
and length, the wiping, and the known-answer cases, and finds the linked sizes.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from cyclescout.export.interfaces.functions import Function
from cyclescout.export.interfaces.interface import Interface

_WORKSPACE_UNIT_BYTES = 8


class ByteStringInterface(Interface):
    header_parts: tuple[str, ...] = ("include/status.h.part", "include/byte_strings.h.part")
    readme_parts: tuple[str, ...] = ("readme/byte_strings.md.part",)
    source_parts: tuple[str, ...] = ()
    """Templates of C that the bodies call. They stand in the stage's file, after its table, and read `stage`."""
    called_routines: tuple[str, ...] = ()
    """Those of the library that the bodies call, besides the row's own."""
    title: str
    """What it computes, in a few words."""
    packed_key_bytes = 0
    """With a `layout`, the length of the array that `cyclescout key pack` writes."""
    key_is_fixed = True
    """Whether firmware links that array."""

    @abstractmethod
    def describe_functions(self) -> Sequence[Function]:
        """The first one's first known answer is the operation that the row was ranked on."""

    @cached_property
    def functions(self) -> Sequence[Function]:
        return self.describe_functions()

    @property
    def needed_workspace_bytes(self) -> int:
        """By the hungriest function."""
        return self.run.workspace.size_bytes if self.run.workspace else 0

    def library_symbols(self) -> Iterator[str]:
        yield from super().library_symbols()
        yield from self.called_routines

    @property
    def entry(self) -> str:
        return f"{self.symbol}_{self.functions[0].name}"

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        return tuple(f"{self.symbol}_{function.name}" for function in self.functions if function.is_shipped)

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        return tuple(f"{self.prefix}check_{function.name}" for function in self.functions if function.is_shipped)

    @property
    def wiping_calls(self) -> tuple[str, ...]:
        return tuple(f"{self.prefix}check_{function.name}" for function in self.functions if function.has_secret)

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        secret = (function for function in self.functions if function.has_secret)
        return tuple(f"{self.symbol}_{function.name}_STACK_BYTES".upper() for function in secret)

    @property
    def held_flash_bytes(self) -> int:
        return self.packed_key_bytes if self.key_is_fixed else 0

    @property
    def more_figures(self) -> dict[str, str]:
        return {"packed key": f"{self.packed_key_bytes:,} bytes"} if self.layout else {}

    @property
    def answer(self) -> bytes:
        """A function without outputs answers 1 if it succeeds."""
        first = self.functions[0]
        return first.answer(first.known_answers[0]) or b"\1"

    @property
    def case_arrays(self) -> dict[bytes, str]:
        """The name of each constant in its cases, which may share a long key."""
        contents = [self.answer]
        for function in self.functions:
            for known in function.known_answers:
                contents += known.inputs.values()
                contents += [function.answer(known)] if known.status == "OK" else []
        distinct = dict.fromkeys(filter(None, contents))
        return {content: f"given_{index}" if index else "answer" for index, content in enumerate(distinct)}

    @property
    def workspace_units(self) -> int:
        return max(1, -(-self.needed_workspace_bytes // _WORKSPACE_UNIT_BYTES))

    @property
    def workspace_bytes(self) -> int:
        return _WORKSPACE_UNIT_BYTES * self.workspace_units

    @property
    def case_words(self) -> int:
        return (self.workspace_bytes + max(function.output_bytes for function in self.functions)) // 4 + 1

    @property
    def shared_templates(self) -> list[str]:
        return ["src/api/arguments.h", "src/api/arguments.c"]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/byte_strings.c.j2",
            f"test/{self.prefix}case.c": "stages/byte_strings_case.c.j2",
        }
