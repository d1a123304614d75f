"""An interface on byte strings as a new family would write it, here for a stage of HMAC with SHA-256."""

import hmac
from contextlib import contextmanager
from functools import cached_property
from unittest.mock import patch

from cyclescout.common.errors import InputError
from cyclescout.export.interfaces.byte_strings import ByteStringInterface
from cyclescout.export.interfaces.functions import Function, Input, KnownAnswer, Output
from cyclescout.export.key_packing import KeyLayout
from cyclescout.families.ciphers import export

KEY_BYTES = 32
_KEY = Input("key", KEY_BYTES, wrong_length_status="WRONG_KEY_SIZE")
_TAGGING = """
const cs_message given = {key, 32, NULL, NULL, 0, message.data, message.length, 1};
cs_hmac_message(program, &given, tag, workspace);
"""
_CHECKING = """
unsigned difference = 0;
for (size_t i = 0; i < 32; i++)
    difference |= (unsigned)(tag[i] ^ expected[i]);
return difference ? CYCLESCOUT_BAD_TAG : CYCLESCOUT_OK;
"""
_CUTTING = """
*cut_length = message.length;
cs_copy(cut, tag, message.length);
return message.data[0] ? CYCLESCOUT_OK : CYCLESCOUT_BAD_PEER_VALUE;
"""


def tagging_stage(name):
    return {"name": name, "description": "on byte strings", "space": "sha256", "mode": "hmac", "message_bytes": 20}


class RawKeyLayout(KeyLayout):
    version: int = 1

    @property
    def is_private(self):
        return True

    def pack(self, content, source):
        if len(content) != KEY_BYTES:
            raise InputError(f"{source} is no key of {KEY_BYTES} bytes.")
        return content


class TaggingInterface(ByteStringInterface):
    title = "HMAC with SHA-256"
    called_routines = ("cs_copy",)
    packed_key_bytes = KEY_BYTES

    def __init__(self, chosen):
        super().__init__(chosen)
        self._message = chosen.task.case[0]

    @cached_property
    def layout(self):
        return RawKeyLayout(stage=self.name, identifier=self.identifier, space=self.space)

    def describe_functions(self):
        key, message = self._message.key, self._message.data
        given, tag = {"key": key, "message": message}, hmac.digest(key, message, "sha256")
        into_local = f"uint8_t tag[32];{_TAGGING}"
        return [
            Function(
                "tag",
                "Authenticates a message.",
                [Output("tag", 32)],
                [_KEY, Input("message")],
                f"{_TAGGING}return CYCLESCOUT_OK;",
                [
                    KnownAnswer(given, {"tag": tag}),
                    KnownAnswer(given | {"message": b""}, {"tag": hmac.digest(key, b"", "sha256")}),
                ],
            ),
            Function(
                "check",
                "Compares a message's tag with the expected one.",
                [],
                [_KEY, Input("message"), Input("expected", 32, alignment=4)],
                into_local + _CHECKING,
                [
                    KnownAnswer(given | {"expected": tag}),
                    KnownAnswer(given | {"expected": bytes(32)}, status="BAD_TAG"),
                ],
            ),
            Function(
                "cut",
                "A tag that is as long as its message, which must not begin with zero.",
                [Output("cut", 32, varies=True)],
                [_KEY, Input("message", range(1, 33))],
                into_local + _CUTTING,
                [KnownAnswer({"key": key, "message": b"abc"}, {"cut": hmac.digest(key, b"abc", "sha256")[:3]})],
                is_shipped=False,
            ),
        ]


@contextmanager
def tagging_family():
    """Within it, the ciphers' exporter gives that interface to a `tagging_stage`."""
    usual = export.interface_for

    def interface_for(chosen):
        return TaggingInterface(chosen) if chosen.stage.description == "on byte strings" else usual(chosen)

    with (
        patch.object(export, "interface_for", interface_for),
        patch.object(export, "key_layout_type", lambda space_name: RawKeyLayout, create=True),
    ):
        yield
