"""Where a stage expects each number of a packed key. `src/api/internal.h` describes the same for C."""

from dataclasses import astuple, dataclass
from functools import cached_property
from struct import unpack
from typing import Annotated, Literal

from pydantic import Field, field_validator

from cyclescout.common.cache import digest
from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import inspect_key, read_real_key
from cyclescout.explorer.keys.numbers import BigNumber
from cyclescout.explorer.spaces.space import Value
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.bignum.keys import MAX_MODULUS_BITS, MIN_MODULUS_BITS, DhGroup, RsaPrivateKey, RsaPublicKey
from cyclescout.families.bignum.spaces.axes import AXES, configuration_of, conflict, program_of
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES, limb_bytes
from cyclescout.families.bignum.tables.pk_programs import PkProgram
from cyclescout.families.bignum.tables.ring_methods import REDUCTIONS, Modulus
from cyclescout.native.calls import Constant

RealKey = RsaPrivateKey | RsaPublicKey | DhGroup
_HEADER_WORDS = 2
"""CYCLESCOUT_PAIR_HEADER_WORDS."""

_Length = Annotated[int, Field(ge=0, le=MAX_MODULUS_BITS)]


@dataclass(frozen=True)
class Room:
    """As `cyclescout_room`."""

    min_bits: int
    max_bits: int
    modulus_words: int
    exponent_words: int
    stored_words: int

    @property
    def words(self) -> int:
        return _HEADER_WORDS + self.modulus_words + self.exponent_words + self.stored_words


class NumbersLayout(KeyLayout):
    taker = "cyclescout_key_open"

    parameters: dict[str, Value]
    operation: Literal["rsa_public", "rsa_private", "group_power"]
    bits: _Length
    public_exponent_words: _Length = 0
    prime_bits: tuple[_Length, _Length] = (0, 0)
    safe_primes: tuple[BigNumber, ...] = ()
    """The only moduli that a stage with a short exponent takes."""

    @field_validator("parameters")
    @classmethod
    def _select_a_program(cls, given: dict[str, Value]) -> dict[str, Value]:
        is_known = all(given.get(axis.name) in [choice.value for choice in axis.choices] for axis in AXES)
        if not is_known or conflict(given):
            raise ValueError("expected those of a row of the modern space. Export it again")
        return given

    @cached_property
    def program(self) -> PkProgram:
        return program_of(configuration_of(self.parameters), is_private=self.is_private)

    @cached_property
    def rooms(self) -> list[Room]:
        program = self.program

        def room(bits: int, exponent_words: int | None = None, *, min_bits: int = 0, stores: bool = True) -> Room:
            sizes = program.ring.sizes(bits)
            words = sizes.limbs if exponent_words is None else exponent_words
            return Room(min_bits or bits, bits, sizes.limbs, words, sizes.stored if stores else 0)

        if self.operation == "group_power":
            return [room(self.bits, 0)]
        if self.operation == "rsa_public":
            return [room(self.bits, self.public_exponent_words, min_bits=MIN_MODULUS_BITS)]
        secret = self.prime_bits if program.crt else (self.bits,)
        return [room(self.bits, self.public_exponent_words, stores=program.checks), *map(room, secret)]

    @property
    def packed_words(self) -> int:
        q_inverse_words = self.rooms[1].modulus_words if self.program.crt else 0
        return 1 + sum(room.words for room in self.rooms) + q_inverse_words

    @property
    def store(self) -> str | None:
        """The C that works out the stored constant, if there is one."""
        ring = self.program.ring
        kind = "montgomery" if REDUCTIONS[ring.reduction].is_montgomery else "barrett"
        return f"store_{kind}" if ring.stored else None

    @property
    def tag(self) -> str:
        return digest(repr((self.operation, self.store, self.program.ring.form, *map(astuple, self.rooms))))[:8]

    @property
    def linked_symbol(self) -> str:
        """The array begins with the tag, which `cyclescout_key_open` checks."""
        return self.array_symbol

    @property
    def is_private(self) -> bool:
        return self.operation == "rsa_private"

    def pack(self, content: bytes, source: str) -> tuple[int, ...]:
        beside = inspect_key(content, source).group if self.operation == "group_power" else None
        key = beside or read_real_key(content, source)
        if not isinstance(key, RealKey):
            raise InputError(
                f"Stage {self.stage} takes {self.summary}, and {source} holds a key of the kind {key.kind}."
            )
        return self.words_of(key)

    def words_of(self, key: RealKey) -> tuple[int, ...]:
        """Word for word as `cyclescout_key_pack` lays it out."""
        packed = _packed(self, key)
        return unpack(f"<{len(packed) // LIMB_BYTES}I", packed)

    @property
    def summary(self) -> str:
        """The keys that it takes."""
        if self.safe_primes:
            named = ", or that of RFC 7919 or RFC 3526" if len(self.safe_primes) > 1 else ""
            return f"the explored safe prime of {self.bits} bits{named}, as its exponent is short"
        if self.operation == "group_power":
            return f"a prime of {self.bits} bits"
        limit = f"with an e of up to {LIMB_BITS * self.public_exponent_words} bits"
        if self.operation == "rsa_public":
            return f"RSA public keys of {MIN_MODULUS_BITS} to {self.bits} bits, {limit}"
        primes = " whose p has {} bits and q {},".format(*self.prime_bits) if self.program.crt else ","
        return f"RSA private keys of {self.bits} bits{primes} {limit}"


def _packed(layout: NumbersLayout, key: RealKey) -> bytes:
    pairs = _pairs(layout, key)
    if not pairs or not all(_fits(room, *pair) for room, pair in zip(layout.rooms, pairs, strict=True)):
        raise InputError(
            f"Stage {layout.stage} takes {layout.summary}, and this is {_described(key)}. "
            "Bring such a key, or explore with --key and export again."
        )
    packed = limb_bytes(int(layout.tag, 16), 1)
    for index, (room, (modulus, exponent)) in enumerate(zip(layout.rooms, pairs, strict=True)):
        # A secret exponent counts as long as its modulus.
        exponent_bits = (modulus if index else exponent).bit_length()
        packed += limb_bytes(modulus.bit_length(), 1) + limb_bytes(exponent_bits, 1)
        packed += limb_bytes(modulus, room.modulus_words) + limb_bytes(exponent, room.exponent_words)
        if room.stored_words:
            stored = Modulus(modulus).record(layout.program.ring).fields["stored"]
            assert isinstance(stored, Constant)
            packed += stored.content.ljust(room.stored_words * LIMB_BYTES, b"\0")
    if layout.program.crt:
        (p, _), (q, _) = pairs[1:]
        packed += limb_bytes(pow(q, -1, p), layout.rooms[1].modulus_words)
    return packed


def _pairs(layout: NumbersLayout, key: RealKey) -> list[tuple[int, int]]:
    """A modulus and an exponent for each room, or none if the stage has no use for this kind of key."""
    match layout.operation, key:
        case "group_power", DhGroup(p=p) if p in layout.safe_primes or not layout.safe_primes:
            return [(p, 0)]
        case "rsa_public", RsaPublicKey(modulus=n, exponent=e) | RsaPrivateKey(n=n, e=e):
            return [(n, e)]
        case "rsa_private", RsaPrivateKey(n=n, e=e, d=d, p=p, q=q) if layout.program.crt:
            primes = (p, q) if p.bit_length() == layout.prime_bits[0] else (q, p)
            return [(n, e), *((prime, d % (prime - 1)) for prime in primes)]
        case "rsa_private", RsaPrivateKey(n=n, e=e, d=d):
            return [(n, e), (n, d)]
    return []


def _fits(room: Room, modulus: int, exponent: int) -> bool:
    has_size = room.min_bits <= modulus.bit_length() <= room.max_bits
    return has_size and exponent.bit_length() <= room.exponent_words * LIMB_BITS


def _described(key: RealKey) -> str:
    if isinstance(key, DhGroup):
        return f"a Diffie-Hellman group of {key.bits} bits"
    if isinstance(key, RsaPublicKey):
        return f"an RSA public key of {key.bits} bits, with an e of {key.exponent.bit_length()}"
    primes = "primes of {} and {}".format(*key.shape.prime_bits)
    return f"an RSA private key of {key.bits} bits, with {primes} and an e of {key.e.bit_length()}"
