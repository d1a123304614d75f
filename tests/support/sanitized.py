"""The library under GCC's address and undefined-behaviour sanitizers, which the bundled compiler lacks."""

import os
import struct
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import digest
from cyclescout.common.parallel import parallel_map
from cyclescout.native.calls import Layout
from cyclescout.native.library import unit_hash
from cyclescout.native.meters.host.processor import this_processor
from cyclescout.native.toolchain.compiler import STRICT_FLAGS
from tests.support.caching import cached_path

SERVER = Path(__file__).with_name("call_server.c")
# Forced inlining of every round into every variant would take the sanitizers minutes to compile, and full
# debugging information more than doubles the time. Reports still have their lines.
FLAGS = (
    "-O1",
    "-g1",
    "-Dalways_inline=unused",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
)
FLAGS += this_processor().compiler_flags
PLACE, LOOK_UP, CALL, READ, FREE = range(5)


def _object(source, include_folders):
    includes = [f"-I{folder}" for folder in include_folders]

    def compile_it():
        with TemporaryDirectory() as scratch:
            subprocess.run(
                ["gcc", *FLAGS, *STRICT_FLAGS, *includes, "-c", source, "-o", f"{scratch}/unit.o"], check=True
            )
            return Path(scratch, "unit.o").read_bytes()

    return cached_path("builds", digest(unit_hash(source, include_folders), *FLAGS), compile_it)


def _build(build):
    objects = parallel_map(lambda source: _object(source, build.include_folders), [SERVER, *build.sources])
    with TemporaryDirectory() as scratch:
        subprocess.run(["gcc", *FLAGS, "-rdynamic", *objects, "-o", f"{scratch}/server"], check=True)
        return Path(scratch, "server").read_bytes()


class SanitizedLibrary(dict):
    """A sanitizer's finding ends the server, and so fails the test; its report is in the captured stderr."""

    def __init__(self, build):
        key = digest(build.source_hash, SERVER.read_bytes(), *FLAGS)
        self._program = cached_path("builds", key, lambda: _build(build))
        self._program.chmod(0o755)
        self._server = None

    def __missing__(self, name):
        self[name] = self._ask(LOOK_UP, len(name), payload=name.encode())[0]
        assert self[name], f"the library has no {name}"
        return self[name]

    def run(self, run):
        """What the call returned, as 32 bits, and its output."""
        self._start()
        layout = Layout(8, self, self.place, lambda buffer: self.place(buffer.content.ljust(buffer.size_bytes, b"\0")))
        for call in (*run.prelude, run.call):
            returned, _ = self._ask(CALL, self[call.routine], *map(layout.word, call.arguments))
        size = run.output.size_bytes if run.output else 0
        output = self.read(layout.word(run.output), size) if size else b""
        for address in layout.addresses.values():
            self._ask(FREE, address)
        assert run.expected is None or output == run.expected, run.label or run.call.routine
        return returned & 0xFFFFFFFF, output

    def place(self, content):
        """The address of a copy."""
        self._start()
        return self._ask(PLACE, len(content), payload=content)[0]

    def read(self, address, size):
        return self._ask(READ, address, size, reply_bytes=size)[1]

    def close(self):
        if self._server:
            self._server.communicate()

    def _start(self):
        if self._server is None or self._server.poll() is not None:
            self.clear()
            environment = os.environ | {"ASAN_OPTIONS": "detect_leaks=0"}
            self._server = subprocess.Popen(
                self._program, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )

    def _ask(self, *words, payload=b"", reply_bytes=0):
        self._server.stdin.write(struct.pack("10Q", *words, *[0] * (10 - len(words))) + payload)
        self._server.stdin.flush()
        reply = self._server.stdout.read(reply_bytes + 8)
        if len(reply) != reply_bytes + 8:
            raise AssertionError(f"a sanitizer stopped the library, with status {self._server.wait()}")
        return struct.unpack("Q", reply[-8:])[0], reply[:-8]
