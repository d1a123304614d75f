"""An export's ciphers and hashes, called from Python as firmware would call them."""

import ctypes
from ctypes import byref, c_size_t, c_void_p

from tests.support.exports import Status, compile_on_host, run

_GUARD = b"\xa5" * 32
ENCRYPT, DECRYPT = 1, 2


class Memory:
    """Bytes between two guards, `offset` past an aligned address."""

    def __init__(self, content, offset=0):
        self._before, self._size = _GUARD + _GUARD[:offset], len(content)
        self._buffer = ctypes.create_string_buffer(self._before + content + _GUARD)

    def at(self, offset=0):
        return c_void_p(ctypes.addressof(self._buffer) + len(self._before) + offset)

    @property
    def content(self):
        raw, start = self._buffer.raw, len(self._before)
        assert (raw[:start], raw[start + self._size : -1]) == (self._before, _GUARD)
        return raw[start : start + self._size]


class Context:
    """Its attributes are the stage's functions. Bytes stand for a pointer and a length."""

    def __init__(self, library, symbol, size_bytes):
        self._library, self._symbol, self.memory = library, symbol, Memory(b"\xcc" * size_bytes)

    def __getattr__(self, name):
        return lambda *arguments: Status(self.call(name, self.memory.at(), *arguments))

    def call(self, name, *arguments):
        words = []
        for argument in arguments:
            if isinstance(argument, bytes):
                words += [argument, c_size_t(len(argument))]
            else:
                words.append(c_size_t(argument) if isinstance(argument, int) else argument)
        return getattr(self._library, f"{self._symbol}_{name}")(*words)

    def blocks(self, output, output_size, source, length):
        """CBC's update, with how much it wrote."""
        written = c_size_t(99)
        return self.update(output, output_size, byref(written), source, length), written.value

    @property
    def is_wiped(self):
        return not any(self.memory.content)


class Checked:
    def __init__(self, folder, bundle):
        self.folder, self.bundle = folder, bundle
        strict = ("-Werror", "-Wconversion", "-Wshadow", "-fsanitize=undefined", "-fsanitize-undefined-trap-on-error")
        self._library = ctypes.CDLL(compile_on_host(folder, folder / "loaded.so", "-shared", "-fPIC", *strict))

    def context(self, stage):
        """Of the size that the export reports, so that the guards check that figure."""
        return Context(self._library, f"cyclescout_stage_{stage}", self.bundle.figures[stage].workspace_bytes)

    def output_of(self, source, scratch):
        """Of a program that sees only the public headers."""
        (scratch / "main.c").write_text(source)
        public, library = f"-I{self.folder / 'include'}", self.folder / "loaded.so"
        run("gcc", "-std=c11", "-Wall", "-Wextra", public, scratch / "main.c", library, "-o", scratch / "main")
        return run(scratch / "main")


def pieces_of(random, length):
    """Starts and lengths that cover a message, with empty and whole-block pieces among them."""
    start = 0
    while start < length:
        size = min(length - start, random.choice((0, 1, 16, 64, 128, random.randrange(40), random.randrange(400))))
        yield start, size
        start += size
