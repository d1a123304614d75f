"""The byte-string interface of the modern space: keys, raw operations, signatures and pre-master secrets."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from cyclescout.explorer.keys import stand_in_key
from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.psa_offer import PsaOffer
from cyclescout.families.bignum.export.key_layout import NumbersLayout
from cyclescout.families.bignum.export.vectors import (
    Vectors,
    group_vectors,
    private_vectors,
    public_vectors,
    root_fractions,
)
from cyclescout.families.bignum.keys import MIN_MODULUS_BITS, DhGroup, RsaKeyShape
from cyclescout.families.bignum.spaces.axes import program_of
from cyclescout.families.bignum.spaces.groups import full_exponent_bits, named_primes
from cyclescout.families.bignum.spaces.operations import byte_count
from cyclescout.families.bignum.spaces.stage import ModernStage
from cyclescout.families.bignum.tables.numbers import LIMB_BITS, LIMB_BYTES
from cyclescout.families.bignum.tables.pk_programs import BLINDING_BYTES
from cyclescout.families.bignum.tables.ring_methods import limbs_for
from cyclescout.native.calls import Argument, Record, Symbol

_OPEN_KEY_POINTERS = 27
"""The size of `cyclescout_key`."""
_PADDED = {
    "rsa_public": {"pkcs1": "pkcs1_verify", "pss": "pss_verify", "premaster": "premaster_encrypt"},
    "rsa_private": {"pkcs1": "pkcs1_sign", "pss": "pss_sign", "premaster": "premaster_decrypt"},
    "group_power": {"premaster": "premaster_agree"},
}
"""For each raw operation, the function that does it with each padding."""
_CALLED_BY = {
    "src/api/key_pack.c": ("cs_ct_below", "cs_mp_from_bytes", "cs_mp_zero", "cs_ring_open"),
    "src/api/pss.c": ("cs_mp_to_bytes",),
    "src/api/store_barrett.c": ("cs_mp_copy", "cs_ring_barrett_prepare_computed"),
    "src/api/store_montgomery.c": ("cs_ct_to_digits", "cs_mp_copy", "cs_ring_remainder"),
}
"""The library's routines that the interface calls, besides the row's own."""
_UNBLINDED = "Mbed TLS blinds its own signatures, and this row does not. Explore again with `--axis blinding=yes`."


class KeyedInterface(Interface):
    header_parts = ("include/status.h.part", "include/public_key.h.part")
    readme_parts = ("readme/public_key.md.part",)
    root_fractions = staticmethod(root_fractions)

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.stage, ModernStage)
        self._stage, self._seed, self._key = chosen.stage, chosen.seed, chosen.stage.own_key
        self._program = program_of(chosen.configuration, is_private=chosen.stage.operation == "private")
        self.operation = self.run.call.routine.removeprefix("cs_pk_")
        self._parameters = chosen.configuration.parameters
        self.encrypts = chosen.stage.operation == "encrypt"
        self.modulus_bytes = byte_count(self._key.bits)
        self.random_bytes = self.modulus_bytes + 2 * BLINDING_BYTES if self._program.blinds else 0

    @property
    def entry(self) -> str:
        return f"cyclescout_{self.operation}"

    @property
    def headers(self) -> list[str]:
        return ["pk/pk.h"]

    @property
    def more_figures(self) -> dict[str, str]:
        stored = f", of which the row counts {self.stored_bytes:,} as code" if self.stored_bytes else ""
        return {"packed key, in flash or RAM": f"{LIMB_BYTES * self.packed_words:,} bytes{stored}"}

    @property
    def functions(self) -> list[str]:
        """Those that firmware calls for the operation, without their prefix."""
        return [_PADDED[self.operation][padding] for padding in self._stage.paddings] or [self.operation]

    @property
    def shipped_symbols(self) -> tuple[str, ...]:
        packing = [] if self._stage.key_is_fixed else ["key_pack"]
        functions = (*packing, "key_open", "modulus_bytes", *self.functions)
        return (*(f"cyclescout_{name}" for name in functions), self.symbol)

    @property
    def shipped_calls(self) -> tuple[str, ...]:
        packing = () if self._stage.key_is_fixed else ("prepare",)
        return tuple(self.prefix + name for name in (*packing, *(self._stage.paddings or ("operate",))))

    @property
    def timed_calls(self) -> Mapping[str, str]:
        """A signature's padding is not timed, since it depends on the user's hash."""
        if self._stage.paddings != ("premaster",):
            return {}
        return {f"cyclescout_{self.functions[0]}": f"{self.prefix}time_premaster"}

    @property
    def stack_depths(self) -> dict[str, str]:
        """The macros that say how much stack to wipe, by their fields of `cyclescout_stage`."""
        fields = ["stack_bytes"] if self._stage.has_secret else []
        if self._program.is_private:
            fields.append("packing_stack_bytes")
        return {field: f"{self.symbol}_{field}".upper() for field in fields}

    @property
    def stack_wipes(self) -> tuple[str, ...]:
        return tuple(self.stack_depths.values())

    @property
    def held_flash_bytes(self) -> int:
        return LIMB_BYTES * self.packed_words if self._stage.key_is_fixed else 0

    def held_ram_bytes(self, word_bytes: int) -> int:
        packed_bytes = 0 if self._stage.key_is_fixed else LIMB_BYTES * self.packed_words
        return self.workspace_bytes + _OPEN_KEY_POINTERS * word_bytes + packed_bytes

    @property
    def serves_mbedtls(self) -> bool:
        """Mbed TLS asks a foreign key for PKCS #1 v1.5 only, and leaves the blinding to it."""
        return "pkcs1" in self._stage.paddings and self._program.blinds

    @property
    def psa_offer(self) -> PsaOffer | None:
        """A signing stage serves both paddings, since they share the raw operation and the peer chooses."""
        if not {"pkcs1", "pss"}.intersection(self._stage.paddings):
            return None
        if not self._program.is_private:
            return PsaOffer("rsa", ("verify_hash",), f"verification with {self.layout.summary}")
        refusal = None if self._program.blinds else _UNBLINDED
        return PsaOffer("rsa", ("sign_hash",), f"signing with {self.layout.summary}", refusal)

    @property
    def exponent_bits(self) -> int:
        group = self.run.call.arguments[1]
        assert isinstance(group, Record)
        bits = group.fields["exponent_bits"]
        assert isinstance(bits, int)
        return bits

    @cached_property
    def layout(self) -> NumbersLayout:
        key = self._key
        fields = {"stage": self.name, "identifier": self.identifier, "parameters": self._parameters, "bits": key.bits}
        if isinstance(key, DhGroup):
            fields["safe_primes"] = self._safe_primes(key)
        else:
            fields["public_exponent_words"] = limbs_for(key.exponent.bit_length())
        if self._program.crt:
            fields["prime_bits"] = self._shape.prime_bits
        return NumbersLayout.model_validate(fields | {"space": self.space, "operation": self.operation})

    def _safe_primes(self, group: DhGroup) -> tuple[int, ...]:
        """A group that the peer names may also be one of those that servers send."""
        if self.exponent_bits >= full_exponent_bits(group):
            return ()
        return tuple(dict.fromkeys((group.p, *(() if self._stage.key_is_fixed else named_primes(group.bits)))))

    @property
    def safe_prime_words(self) -> list[int]:
        places = range(0, self.layout.rooms[0].modulus_words * LIMB_BITS, LIMB_BITS)
        return [(prime >> place) % (1 << LIMB_BITS) for prime in self.layout.safe_primes for place in places]

    @property
    def packed_words(self) -> int:
        return self.layout.packed_words

    @cached_property
    def workspace_words(self) -> int:
        """For every key that the stage takes, and for packing it. A shorter key can need more, as it is padded."""
        assert self.run.workspace
        program, needs = self._program, [self.run.workspace.size_bytes // LIMB_BYTES]
        if isinstance(self._key, DhGroup):
            needs.append(program.group_limbs(self._key.bits, self.exponent_bits, has_factor=True))
        elif not program.is_private:
            needs += map(program.public_limbs, range(MIN_MODULUS_BITS, self._key.bits + 1))
        for room in self.layout.rooms:
            if room.stored_words:
                needs += map(self._packing_words, range(room.min_bits, room.max_bits + 1))
        return max(needs)

    def _packing_words(self, bits: int) -> int:
        sizes = self._program.ring.sizes(bits)
        if self.layout.store == "store_barrett":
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
        return public_vectors(key, encrypts=self.encrypts)

    @property
    def answer(self) -> bytes:
        return self.vectors.answer

    @property
    def _api_files(self) -> list[str]:
        own = [self.operation, self.layout.store]
        if self.encrypts or self.operation != "rsa_public":
            own.append(_PADDED[self.operation]["premaster"])
        signing = () if isinstance(self._key, DhGroup) else ("signature.h", "pkcs1.c", "pss.c")
        common = ("internal.h", "key_open.c", "key_pack.c", "store.c.j2")
        return [f"src/api/{name}" for name in (*common, *(f"{name}.c" for name in own if name), *signing)]

    @property
    def shared_templates(self) -> list[str]:
        adapter = [f"adapters/mbedtls/cyclescout_mbedtls.{kind}" for kind in "ch" if self.serves_mbedtls]
        test_hash = [] if isinstance(self._key, DhGroup) else ["test/sha256.c.j2"]
        return [*self._api_files, *adapter, *test_hash]

    @property
    def own_templates(self) -> Mapping[str, str]:
        return {
            f"src/stages/{self.identifier}.c": "stages/keyed.c.j2",
            f"test/{self.prefix}case.c": "stages/keyed_case.c.j2",
        }

    def library_symbols(self) -> Iterator[str]:
        yield from super().library_symbols()
        yield from (routine for path in self._api_files for routine in _CALLED_BY.get(path, ()))

    @property
    def table_expressions(self) -> Mapping[Argument, str]:
        assert self.run.paced_by
        return {Symbol(self.run.paced_by): "MULTIPLY"}
