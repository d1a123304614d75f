"""The TLS functions of an export, as Python can call them."""

import ctypes
import re
from ctypes import byref, c_size_t, c_uint8, c_uint32, c_uint64, c_void_p

from tests.support.exports import Status, run

CLIENT, SERVER = 1, 2
ALERT, HANDSHAKE, APPLICATION_DATA = 21, 22, 23
DATA_OFFSET = 32
UNTOUCHED = b"\x5a"
_GUARD_BYTES = 64


class Span(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))

    @property
    def content(self):
        return ctypes.string_at(self.data, self.length)


class Memory:
    """`shift` bytes past an aligned address, and before a guard."""

    def __init__(self, content, shift=0):
        self._whole = ctypes.create_string_buffer(bytes(shift) + content + UNTOUCHED * _GUARD_BYTES)
        self.span = Span(ctypes.addressof(self._whole) + shift, len(content))
        self.span.owner = self._whole
        self.pointer = c_void_p(self.span.data)

    @property
    def content(self):
        assert self._whole.raw[:-1].endswith(UNTOUCHED * _GUARD_BYTES)
        return self.span.content


class Secrets(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("role", "extended_master_secret", "encrypt_then_mac")),
        *((name, c_uint8 * 32) for name in ("client_random", "server_random")),
        ("master_secret", c_uint8 * 48),
    )


class Export:
    def __init__(self, folder):
        sources = [path for path in folder.glob("src/**/*.c") if path.parent.name != "helpers"]
        flags = ("-std=c11", "-O1", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Iinclude", "-Isrc")
        run("gcc", *flags, "-shared", "-fPIC", *sources, "-o", "tls.so", folder=folder)
        self.folder, self.library = folder, ctypes.CDLL(folder / "tls.so")
        found = re.findall(r"#define (\w+) (0x\w+|\d+)\n", (folder / "include" / "cyclescout.h").read_text())
        self.macros = {name: int(value, 0) for name, value in found}


class Device:
    def __init__(self, export, stage_name, role):
        self._export, self._symbol = export, f"cyclescout_stage_{stage_name.replace('-', '_')}"
        self.stage = byref(c_uint32.in_dll(export.library, self._symbol))
        self.secrets, self.session = Secrets(role), (c_uint64 * self.macro("SESSION_LENGTH"))()

    def macro(self, name):
        return self._export.macros[f"{self._symbol.upper()}_{name}"]

    def call(self, name, *arguments):
        words = [c_size_t(argument) if isinstance(argument, int) else argument for argument in arguments]
        return getattr(self._export.library, f"cyclescout_tls_{name}")(*words)

    def greet(self, client_random, server_random, *, is_extended, encrypt_then_mac):
        self.secrets.client_random[:], self.secrets.server_random[:] = client_random, server_random
        self.secrets.extended_master_secret, self.secrets.encrypt_then_mac = is_extended, encrypt_then_mac

    def derive_master(self, premaster, session_hash):
        given = Memory(premaster).span, Memory(session_hash).span
        return Status(self.call("derive_master", self.stage, byref(self.secrets), *given))

    def start(self, length=None):
        return Status(self.call("start", self.session, length or len(self.session), self.stage, byref(self.secrets)))

    def finished(self, messages_hash):
        output = Memory(bytes(12))
        given = Memory(messages_hash).span, output.pointer, 12
        assert self.call("finished", self.stage, byref(self.secrets), *given) == Status.OK
        return output.content

    def check_finished(self, messages_hash, verify_data):
        given = Memory(messages_hash).span, Memory(verify_data).span
        return Status(self.call("check_finished", self.stage, byref(self.secrets), *given))

    def seal(self, data, kind=APPLICATION_DATA, shift=0, size=None):
        """The status and the record. A `shift` of None puts the data into the buffer."""
        size = len(data) + self.macro("OVERHEAD_BYTES") if size is None else size
        (buffer, given), record = self._placed(data, DATA_OFFSET, shift, size), Span()
        status = Status(self.call("seal", self.session, kind, given, buffer.pointer, size, byref(record)))
        self.buffer = buffer.content
        return status, record.content

    def open(self, record, shift=0, size=None):
        """The status, the type and the data."""
        offset = self.macro("RECORD_OFFSET")
        size = offset + len(record) if size is None else size
        (buffer, given), kind, data = self._placed(record, offset, shift, size), c_uint8(), Span()
        status = Status(self.call("open", self.session, given, buffer.pointer, size, byref(kind), byref(data)))
        self.buffer = buffer.content
        return status, kind.value, data.content

    def _placed(self, content, offset, shift, size):
        if shift is not None:
            return Memory(UNTOUCHED * size), Memory(content, shift).span
        buffer = Memory((UNTOUCHED * offset + content).ljust(size, UNTOUCHED))
        return buffer, Span(buffer.span.data + offset, len(content))
