"""Writes the arguments of a call, as `native.calls` describes them, as C definitions."""

from collections import Counter
from collections.abc import Mapping
from struct import unpack

from cyclescout.export.c_text import c_array
from cyclescout.export.declarations import Declarations
from cyclescout.native.calls import Argument, Buffer, Constant, Record, Symbol


class Definitions:
    """Each object is defined once, before whatever points to it."""

    def __init__(self, declared: Declarations, prefix: str = "", known: Mapping[Argument, str] | None = None) -> None:
        """`declared` is what the C file includes, and `known` has expressions that stand for some arguments."""
        self._declared = declared
        self._prefix = prefix
        self._expressions = dict(known or {})
        self._name_counts: Counter[str] = Counter()
        self._prototypes: dict[str, str] = {}
        self._definitions: list[str] = []

    def __str__(self) -> str:
        return "\n\n".join(filter(None, ("\n".join(self._prototypes.values()), *self._definitions)))

    def define(self, record: Record, name: str, *, is_static: bool) -> None:
        fields = [
            f"    .{field} = {self.expression(value, field, record.c_type)},"
            for field, value in record.fields.items()
            if value is not None
        ]
        storage = "static const" if is_static else "const"
        self._definitions.append("\n".join((f"{storage} {record.c_type} {name} = {{", *fields, "};")))

    def expression(self, argument: Argument, role: str, owner: str = "") -> str:
        """`role` is the field of the struct `owner` that the argument goes into, or else any name for it."""
        if argument is None or isinstance(argument, int):
            return "NULL" if argument is None else str(argument)
        if argument not in self._expressions:
            self._expressions[argument] = (
                self._symbol(argument.name, role, owner)
                if isinstance(argument, Symbol)
                else self._object(argument, role)
            )
        return self._expressions[argument]

    def _object(self, argument: Constant | Buffer | Record, role: str) -> str:
        self._name_counts[role] += 1
        name = f"{self._prefix}{role}{f'_{count}' if (count := self._name_counts[role]) > 1 else ''}"
        if isinstance(argument, Record):
            self.define(argument, name, is_static=True)
            return f"&{name}"
        # As words, which the library may read as bytes too. Every supported core is little-endian.
        size_bytes = argument.size_bytes if isinstance(argument, Buffer) else len(argument.content)
        count = -(-size_bytes // 4)
        array = f"_Alignas(8) {c_array(name, unpack(f'<{count}I', argument.content.ljust(4 * count, bytes(1))))}"
        is_writable = isinstance(argument, Buffer)
        self._definitions.append(array.replace("const ", "", 1) if is_writable else array)
        return f"(void *){name}" if is_writable else f"(const void *){name}"

    def _symbol(self, name: str, field: str, owner: str) -> str:
        """A variant that no header names is declared with the type that its field points to."""
        is_constant = name in self._declared.constants
        field_type = self._declared.field_types.get(owner, {}).get(field)
        if field_type and not is_constant and name not in self._declared.functions:
            c_type = field_type.removesuffix("*").strip()
            is_constant = c_type.startswith("const ")
            self._prototypes[name] = f"extern {c_type} {name};" if is_constant else f"{c_type} {name};"
        return f"(const void *)&{name}" if is_constant else name
