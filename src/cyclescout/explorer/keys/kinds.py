"""What a family declares about its keys: `KINDS` in its package `keys`. `formats/readers.py` says how they are read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, NoReturn, TypeVar

from pydantic import GetJsonSchemaHandler, GetPydanticSchema, TypeAdapter
from pydantic_core import core_schema

from cyclescout.common.documents import Document
from cyclescout.explorer.registry import FAMILIES

if TYPE_CHECKING:
    from cyclescout.explorer.keys.named import NamedSet


class Key(Document):
    """What is kept of a key. It holds no secret, so it may be echoed, queued and stored."""

    is_group: ClassVar[bool] = False
    """A group is only parameters, and serves beside a key of any kind."""

    if TYPE_CHECKING:
        # Each may be a field or a property.
        @property
        def kind(self) -> str: ...
        @property
        def bits(self) -> int: ...
        @property
        def parameter_set(self) -> str: ...
        @property
        def description(self) -> str:
            """Such as "2048-bit RSA key"."""

        def summary(self, *, private: bool) -> list[str]:
            """A headline, and any sentences of detail."""

    @property
    def cost_class(self) -> object:
        """Equal for two keys if either would give the same figures."""
        return self.parameter_set


class PrivateKey:
    """Lives in memory only. It is no dataclass and refuses pickling, so that no serialiser can walk into it."""

    __slots__ = ()

    if TYPE_CHECKING:

        @property
        def shape(self) -> Key: ...
        @property
        def public(self) -> Key | None:
            """None where the private key does not hold it."""

    @property
    def kind(self) -> str:
        return self.shape.kind

    @property
    def bits(self) -> int:
        return self.shape.bits

    def __repr__(self) -> str:
        return f"<private {self.shape.description}>"

    def __getstate__(self) -> NoReturn:
        raise TypeError("A private key is never copied or serialised; use its shape.")


Private = TypeVar("Private", bound=PrivateKey)


class KeyShape(Key, Generic[Private]):
    """All that the cost of a private key depends on, and none of its secrets."""

    def stand_in(self, seed: str) -> Private:
        raise NotImplementedError


def stand_in_key(shape: KeyShape[Private], seed: str) -> Private:
    """Make a key of exactly this shape. It protects nothing: anyone with the seed has it."""
    return shape.stand_in(seed)


@dataclass(frozen=True)
class KeyKind:
    name: str
    title: str
    """As a chain names the algorithm."""
    forms: tuple[type[Key], ...]
    """In JSON, the names of their fields tell them from all other forms."""
    named_sets: tuple["NamedSet", ...] = ()
    signatures: Mapping[str, str] = field(default_factory=dict)
    """The schemes that it signs certificates with, by the start of their object identifiers."""
    signer_bits: Callable[[int], int | None] = lambda _: None
    """The size of the key that makes a signature of so many bytes, if that can be told."""
    shape_of: Callable[[int], Key | None] = lambda _: None
    """The usual key of that size. Raises ValueError for a size that it lacks."""


def key_kinds() -> list[KeyKind]:
    """In the order in which they are preferred where a file holds several."""
    return [kind for family in FAMILIES if (keys := family.module("keys")) for kind in keys.KINDS]


def _forms() -> list[type[Key]]:
    return list(dict.fromkeys(form for kind in key_kinds() for form in kind.forms))


def _restored(given: Any) -> Key:
    if isinstance(given, Key):
        return given
    if not isinstance(given, dict):
        raise ValueError("expected a key as text, or as a result holds it")
    closest = max(_forms(), key=lambda form: (len(form.model_fields.keys() & given), -len(form.model_fields)))
    return closest.model_validate(given)


def _json_schema(_: object, handler: GetJsonSchemaHandler) -> dict[str, Any]:
    return handler(TypeAdapter(reduce(or_, _forms())).core_schema)


def _field_schema(*_: object) -> core_schema.CoreSchema:
    instance = core_schema.is_instance_schema(Key, serialization=core_schema.simple_ser_schema("any"))
    return core_schema.no_info_before_validator_function(_restored, instance)


AnyKey = Annotated[Key, GetPydanticSchema(_field_schema, _json_schema)]
"""A field for a key of any kind. The families are asked only once there is a key, or a schema is to be written."""
