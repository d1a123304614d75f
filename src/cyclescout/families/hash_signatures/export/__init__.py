"""The checked interface of a stage that verifies LMS or HSS."""

from functools import cached_property
from random import Random

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import read_key
from cyclescout.export.choice import ChosenRow
from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.hash_signatures.keys import HSS_KEY_BYTES, LmsPublicKey
from cyclescout.families.hash_signatures.signing import Scheme, Signed
from cyclescout.families.hash_signatures.spaces import LmsTask

SUFFIXES = ("verify",)
_MOST_MESSAGE_BYTES = 1 << 28
_CONTRACT = (
    "Checks an HSS signature (RFC 8554) on a message. A lone LMS tree is HSS with one level. The key's own type codes "
    "decide the height and the Winternitz parameter, so one function serves them all."
)
_BODY = """
uint8_t is_valid;
cs_hss_verify(program, &is_valid, key, signature.data, signature.length, message.data, message.length, workspace);
return is_valid ? CYCLESCOUT_OK : CYCLESCOUT_BAD_SIGNATURE;
"""


class LmsKeyLayout(KeyLayout):
    @property
    def is_private(self) -> bool:
        return False

    def pack(self, content: bytes, source: str) -> bytes:
        if not isinstance(key := read_key(content, source), LmsPublicKey):
            raise InputError(f"Stage {self.stage} takes a key of LMS or HSS, and {source} holds a {key.description}.")
        return key.hss


class LmsInterface(ByteStringInterface):
    title = "Verification of LMS and HSS"
    packed_key_bytes = HSS_KEY_BYTES

    def __init__(self, chosen: ChosenRow) -> None:
        super().__init__(chosen)
        assert isinstance(chosen.task, LmsTask)
        self._task = chosen.task

    @cached_property
    def layout(self) -> KeyLayout:
        return LmsKeyLayout(stage=self.name, identifier=self.identifier, space=self.space)

    def describe_functions(self) -> list[Function]:
        inputs = [
            Input("key", HSS_KEY_BYTES, wrong_length_status="WRONG_KEY_SIZE"),
            Input("message", range(_MOST_MESSAGE_BYTES + 1)),
            Input("signature"),
        ]
        quick = Scheme(5, 4).sign(Random("forgery"), b"signed")
        answers = [
            KnownAnswer(_given(self._task.typical)),
            KnownAnswer(_given(quick)),
            KnownAnswer(_given(quick) | {"message": b"forged"}, status="BAD_SIGNATURE"),
        ]
        return [Function("verify", _CONTRACT, [], inputs, _BODY, answers, has_secret=False)]


def _given(signed: Signed) -> dict[str, bytes]:
    return {"key": signed.key, "message": signed.message, "signature": signed.signature}


interface_for = LmsInterface


def key_layout_type(space_name: str) -> type[KeyLayout]:
    return LmsKeyLayout
