"""The functions of ML-DSA's signer and verifier."""

from functools import cached_property

from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.lattices.dsa.parameters import MOST_CONTEXT_BYTES
from cyclescout.families.lattices.dsa.task import SignTask, VerifyTask
from cyclescout.families.lattices.export.keys import LatticeKeyLayout
from cyclescout.families.lattices.polynomials import SEED_BYTES

_SIGNED = [Input("message"), Input("context", range(MOST_CONTEXT_BYTES + 1))]
_JOINED = "const cs_dsa_message joined = {context.data, context.length, message.data, message.length};"
_SIGN = f"""
{_JOINED}
return cs_dsa_sign(program, signature, private_key, random, &joined, workspace) ? CYCLESCOUT_OK : CYCLESCOUT_BAD_KEY;
"""
_ZEROS = "static const uint8_t random[CS_SEED_BYTES] = {0};"
_VERIFY = f"""
{_JOINED}
uint8_t is_valid;
cs_dsa_verify(program, &is_valid, public_key, signature, &joined, workspace);
return is_valid ? CYCLESCOUT_OK : CYCLESCOUT_BAD_SIGNATURE;
"""


class SignInterface(ByteStringInterface):
    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, SignTask)
        self._task = chosen.task
        self.title = f"{self._task.scheme.name.upper()}: sign"
        self.packed_key_bytes = self._task.scheme.private_bytes

    @cached_property
    def layout(self) -> KeyLayout:
        level = self._task.stage.level
        return LatticeKeyLayout(
            stage=self.name, identifier=self.identifier, space=self.space, level=level, form="private"
        )

    def describe_functions(self) -> list[Function]:
        hedged = self._task.stage.hedged
        return [self._sign(hedged=hedged), self._sign(hedged=not hedged)]

    def _sign(self, *, hedged: bool) -> Function:
        task, signer = self._task, self._task.signer
        random = task.signed[0] if hedged else bytes(SEED_BYTES)
        given = {"private_key": signer.private_key, "message": task.message, "context": task.context}
        inputs = [Input("private_key", self.packed_key_bytes, wrong_length_status="WRONG_KEY_SIZE"), *_SIGNED]
        signature = signer.sign(signer.digest(task.message, task.context), random)
        contract = "Signs a message under a context string, which may be empty (FIPS 204). The time varies widely. "
        if hedged:
            given["random"] = random
            inputs.append(Input("random", SEED_BYTES))
            contract += "`random` is 32 fresh bytes, which hedge against faults and side channels."
        else:
            contract += "It needs no random bytes. Prefer the hedged form on a device that an attacker can reach."
        return Function(
            "sign" if hedged else "sign_deterministic",
            contract,
            [Output("signature", len(signature))],
            inputs,
            _SIGN if hedged else _ZEROS + _SIGN,
            [KnownAnswer(given, {"signature": signature})],
            is_shipped=hedged == task.stage.hedged,
        )


class VerifyInterface(ByteStringInterface):
    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, VerifyTask)
        self._task, self._key = chosen.task, chosen.task.key_for(chosen.configuration)
        self.title = f"{self._task.scheme.name.upper()}: verify"
        self.packed_key_bytes, self.key_is_fixed = len(self._key), self._task.stage.fixed_key
        self._is_expanded = len(self._key) != self._task.scheme.public_bytes

    @cached_property
    def layout(self) -> KeyLayout:
        return LatticeKeyLayout(
            stage=self.name,
            identifier=self.identifier,
            space=self.space,
            level=self._task.stage.level,
            form="public",
            has_matrix=self._is_expanded,
        )

    def describe_functions(self) -> list[Function]:
        task, signature = self._task, self._task.signed[1]
        contract = "Checks a signature on a message under a context string, which may be empty (FIPS 204)."
        if self._is_expanded:
            contract += " The key is the array that `cyclescout key pack` writes, with its matrix."
        inputs = [
            Input("public_key", len(self._key), 4 if self._is_expanded else 1, "WRONG_KEY_SIZE"),
            *_SIGNED,
            Input("signature", len(signature), wrong_length_status="BAD_SIGNATURE"),
        ]
        given = {"public_key": self._key, "message": task.message, "context": task.context, "signature": signature}
        answers = [KnownAnswer(given), KnownAnswer(given | {"message": b"forged"}, status="BAD_SIGNATURE")]
        return [Function("verify", contract, [], inputs, _VERIFY, answers, has_secret=False)]
