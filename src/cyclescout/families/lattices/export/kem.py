"""The functions of ML-KEM's three operations."""

from functools import cached_property

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.lattices.export.keys import LatticeKeyLayout
from cyclescout.families.lattices.kem.oracle import decapsulate
from cyclescout.families.lattices.kem.task import KemTask
from cyclescout.families.lattices.polynomials import SEED_BYTES

_GENERATE = """
cs_kem_generate(program, private_key, random, workspace);
lattice_copy(public_key, private_key + {vector_bytes}, {public_bytes});
return CYCLESCOUT_OK;
"""
_ENCAPSULATE = """
const bool is_valid = cs_kem_encapsulate(program, ciphertext, secret, public_key, random, workspace);
return is_valid ? CYCLESCOUT_OK : CYCLESCOUT_BAD_PEER_VALUE;
"""
_DECAPSULATE = """
cs_kem_decapsulate(program, secret, private_key, ciphertext, workspace);
return CYCLESCOUT_OK;
"""
_DECAPSULATE_CHECKED = """
const bool is_valid = cs_kem_decapsulate_checked(program, secret, private_key, ciphertext, workspace);
return is_valid ? CYCLESCOUT_OK : CYCLESCOUT_BAD_KEY;
"""


class KemInterface(ByteStringInterface):
    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, KemTask)
        self._stage, self._scheme, self._exchange = chosen.task.stage, chosen.task.scheme, chosen.task.exchange
        self.title = f"{self._scheme.name.upper()}: {self._stage.operation}"
        self._decapsulates = self._stage.operation == "decapsulate"
        own_key = self._exchange.private_key if self._decapsulates else self._exchange.public_key
        self._key = chosen.task.key_for(chosen.configuration, own_key)
        self._has_matrix = self._key != own_key
        self._alignment = 4 if self._has_matrix else 1
        self._note = " The key is the array that `cyclescout key pack` writes." if self._has_matrix else ""
        self.packed_key_bytes, self.key_is_fixed = len(self._key), self._stage.fixed_key
        self.called_routines = ("cs_kem_decapsulate_checked",) if self._decapsulates else ()

    @cached_property
    def layout(self) -> KeyLayout | None:
        if self._stage.operation == "generate":
            return None
        return LatticeKeyLayout(
            stage=self.name,
            identifier=self.identifier,
            space=self.space,
            level=self._stage.level,
            form="private" if self._decapsulates else "public",
            has_matrix=self._has_matrix,
        )

    def describe_functions(self) -> list[Function]:
        if not self._decapsulates:
            return [self._generate() if self._stage.operation == "generate" else self._encapsulate()]
        checks_key = self._stage.checks_key
        return [self._decapsulate(checks_key=checks_key), self._decapsulate(checks_key=not checks_key)]

    def _generate(self) -> Function:
        scheme, exchange = self._scheme, self._exchange
        keys = {"private_key": exchange.private_key, "public_key": exchange.public_key}
        return Function(
            "generate",
            "Makes a key pair (FIPS 203) from 64 fresh bytes of an approved random generator: d, and then z.",
            [Output(name, len(key)) for name, key in keys.items()],
            [Input("random", 2 * SEED_BYTES)],
            _GENERATE.format(vector_bytes=scheme.vector_bytes, public_bytes=scheme.public_bytes),
            [KnownAnswer({"random": exchange.seed}, keys)],
        )

    def _encapsulate(self) -> Function:
        exchange = self._exchange
        given = {"public_key": self._key, "random": exchange.random}
        results = {"ciphertext": exchange.ciphertext, "secret": exchange.secret}
        unreduced = given | {"public_key": b"\xff\xff" + self._key[2:]}
        return Function(
            "encapsulate",
            "Checks the peer's key (FIPS 203, 7.2), and makes a shared secret and its ciphertext from 32 fresh bytes "
            "of an approved random generator." + self._note,
            [Output(name, len(result)) for name, result in results.items()],
            [Input("public_key", len(self._key), self._alignment), Input("random", SEED_BYTES)],
            _ENCAPSULATE,
            [KnownAnswer(given, results), KnownAnswer(unreduced, status="BAD_PEER_VALUE")],
        )

    def _decapsulate(self, *, checks_key: bool) -> Function:
        scheme, key, ciphertext = self._scheme, self._exchange.private_key, self._exchange.ciphertext
        answers = [
            KnownAnswer({"private_key": self._key, "ciphertext": sent}, {"secret": decapsulate(scheme, key, sent)})
            for sent in (ciphertext, ciphertext[::-1])
        ]
        contract = "Gives the shared secret. A forged ciphertext gives an unrelated one, and no error. "
        if checks_key:
            damaged = key[:-64] + key[-64:][::-1] + self._key[len(key) :]
            answers.append(KnownAnswer({"private_key": damaged, "ciphertext": ciphertext}, status="BAD_KEY"))
            contract += "It first checks the hash in the key (FIPS 203, 7.3), as a key from outside needs once."
        else:
            contract += "The key must be one that you generated or packed, or that has passed the check of its hash."
        return Function(
            "decapsulate_checked" if checks_key else "decapsulate",
            contract + self._note,
            [Output("secret", SEED_BYTES)],
            [
                Input("private_key", len(self._key), self._alignment, "WRONG_KEY_SIZE"),
                Input("ciphertext", scheme.ciphertext_bytes),
            ],
            _DECAPSULATE_CHECKED if checks_key else _DECAPSULATE,
            answers,
            is_shipped=checks_key == self._stage.checks_key,
        )
