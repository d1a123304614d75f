"""The byte-string interface of the modern space: keys, raw operations and signatures."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from functools import cached_property

from cyclescout.common.cache import digest
from cyclescout.explorer.keys import MIN_MODULUS_BITS, DhGroup, RsaKeyShape, stand_in_key
from cyclescout.explorer.spaces.modern.axes import program_of
from cyclescout.explorer.spaces.modern.operations import byte_count
from cyclescout.explorer.spaces.modern.stage import ModernStage
from cyclescout.export.choice import ChosenRow
from cyclescout.export.definitions import Definitions
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.vectors import Vectors, group_vectors, private_vectors, public_vectors
from cyclescout.export.templating import template_text
from cyclescout.native.calls import Record, Symbol
from cyclescout.native.library.numbers import LIMB_BITS, LIMB_BYTES
from cyclescout.native.library.pk_programs import BLINDING_BYTES
from cyclescout.native.library.ring_methods import REDUCTIONS, limbs_for

_HEADER_WORDS = 2
"""CYCLESCOUT_PAIR_HEADER_WORDS."""


@dataclass(frozen=True)
class Room:
    """As `cyclescout_room`."""

    min_bits: int
    max_bits: int
    modulus_words: int
    exponent_words: int
    stored_words: int


class KeyedInterface(Interface):
    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.stage, ModernStage)
        self._stage, self._seed, self._key = chosen.stage, chosen.seed, chosen.stage.own_key
        self._program = program_of(chosen.configuration, is_private=chosen.stage.operation == "private")
        self.operation = self.run.call.routine.removeprefix("cs_pk_")
        self.modulus_bytes = byte_count(self._key.bits)
        self.random_bytes = self.modulus_bytes + 2 * BLINDING_BYTES if self._program.blinds else 0

    @property
    def entry(self) -> str:
        return f"cyclescout_{self.operation}"

    @property
    def table_symbol(self) -> str:
        return f"{self.prefix}program"

    @property
    def summary(self) -> str:
        first, *others = self.rooms
        if isinstance(self._key, DhGroup):
            return f"Exponentiation modulo a prime of {first.max_bits} bits"
        limit = f"with an e of up to {LIMB_BITS * first.exponent_words} bits"
        if not others:
            return f"RSA public keys of {first.min_bits} to {first.max_bits} bits, {limit}"
        primes = " whose p has {} bits and q {},".format(*self._shape.prime_bits) if self._program.crt else ","
        return f"RSA private keys of {first.max_bits} bits{primes} {limit}"

    @property
    def exponent_bits(self) -> int:
        group = self.run.call.arguments[1]
        assert isinstance(group, Record)
        bits = group.fields["exponent_bits"]
        assert isinstance(bits, int)
        return bits

    @cached_property
    def rooms(self) -> list[Room]:
        program, bits = self._program, self._key.bits

        def room(bits: int, exponent_words: int | None = None, *, min_bits: int = 0, stores: bool = True) -> Room:
            sizes = program.ring.sizes(bits)
            words = sizes.limbs if exponent_words is None else exponent_words
            return Room(min_bits or bits, bits, sizes.limbs, words, sizes.stored if stores else 0)

        if isinstance(self._key, DhGroup):
            return [room(bits, 0)]
        e_words = limbs_for(self._key.exponent.bit_length())
        if not program.is_private:
            return [room(bits, e_words, min_bits=MIN_MODULUS_BITS)]
        secret = self._shape.prime_bits if program.crt else (bits,)
        return [room(bits, e_words, stores=program.checks), *map(room, secret)]

    @property
    def packed_words(self) -> int:
        pairs = sum(_HEADER_WORDS + each.modulus_words + each.exponent_words + each.stored_words for each in self.rooms)
        return 1 + pairs + (self.rooms[1].modulus_words if self._program.crt else 0)

    @property
    def tag(self) -> str:
        return digest(repr((self.operation, self.store, self._program.ring.form, *map(astuple, self.rooms))))[:8]

    @property
    def store(self) -> str | None:
        ring = self._program.ring
        kind = "montgomery" if REDUCTIONS[ring.reduction].is_montgomery else "barrett"
        return f"store_{kind}" if ring.stored else None

    @cached_property
    def workspace_words(self) -> int:
        """For every key that the stage takes, and for packing it. A shorter key can need more, as it is padded."""
        assert self.run.workspace
        program, needs = self._program, [self.run.workspace.size_bytes // LIMB_BYTES]
        if isinstance(self._key, DhGroup):
            needs.append(program.group_limbs(self._key.bits, self.exponent_bits, has_factor=True))
        elif not program.is_private:
            needs += map(program.public_limbs, range(MIN_MODULUS_BITS, self._key.bits + 1))
        for room in self.rooms:
            if room.stored_words:
                needs += map(self._packing_words, range(room.min_bits, room.max_bits + 1))
        return max(needs)

    def _packing_words(self, bits: int) -> int:
        sizes = self._program.ring.sizes(bits)
        if self.store == "store_barrett":
            return 3 * sizes.limbs
        step_limbs = limbs_for(sizes.digits // 2 * self._program.ring.kernel.digit_bits)
        return max(sizes.opened, sizes.remainder(sizes.limbs + step_limbs))

    @property
    def workspace_bytes(self) -> int:
        return LIMB_BYTES * self.workspace_words

    @property
    def case_words(self) -> int:
        return self.packed_words + self.workspace_words

    @property
    def _shape(self) -> RsaKeyShape:
        assert not isinstance(self._key, DhGroup)
        key = self._key
        return key if isinstance(key, RsaKeyShape) else RsaKeyShape.balanced(key.bits, key.exponent)

    @cached_property
    def vectors(self) -> Vectors:
        if isinstance(self._key, DhGroup):
            return group_vectors(self._key, self.run)
        key = stand_in_key(self._shape, str(self._seed))
        if self._program.is_private:
            return private_vectors(key, self.random_bytes, crt=self._program.crt)
        return public_vectors(key)

    @property
    def answer(self) -> bytes:
        return self.vectors.answer

    @property
    def _api_files(self) -> list[str]:
        signing = () if isinstance(self._key, DhGroup) else ("signature.h", "pkcs1.c", "pss.c")
        own = (f"{name}.c" for name in (self.operation, self.store) if name)
        return [
            f"src/api/{name}" for name in ("internal.h", "key_open.c", "key_pack.c", "wipe_stack.c.j2", *own, *signing)
        ]

    @property
    def shared_templates(self) -> list[str]:
        adapter = [f"adapters/mbedtls/cyclescout_mbedtls.{kind}" for kind in "ch" if self._program.is_private]
        return [*self._api_files, *adapter, *["test/sha256.c.j2"] * (not isinstance(self._key, DhGroup))]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/keyed.c.j2",
            f"test/{self.prefix}case.c": "stages/keyed_case.c.j2",
        }

    def library_symbols(self) -> Iterator[str]:
        yield from super().library_symbols()
        for path in self._api_files:
            yield from set(re.findall(r"\b(cs_(?:mp|ct|ring)_\w+)\(", template_text(path)))

    @property
    def table_definitions(self) -> str:
        assert self.run.paced_by
        headers = "".join(text for path, text in self.library.items() if path.endswith(".h"))
        definitions = Definitions(headers, self.prefix, {Symbol(self.run.paced_by): "MULTIPLY"})
        definitions.define(self.table, self.table_symbol, is_static=True)
        return str(definitions)
