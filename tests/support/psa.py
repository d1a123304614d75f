"""Debian's Mbed TLS 3.6 with an export's PSA driver, as a library that Python can call.

The numbers are those of the PSA Certified Crypto API, version 1.1.
"""

import ctypes
import re
from ctypes import byref, c_int, c_size_t, c_uint32
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.debian import MBEDTLS_3
from benchmarks.peers.hooked import hooked_copy
from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.parallel import parallel_map
from tests.support.exports import compile_on_host, run
from tests.support.mbedtls import source_of

ENTRY_POINTS = ("sign_hash", "verify_hash", "key_agreement", "generate_key", "export_public_key")
RSA_PUBLIC, RSA_PAIR, NIST_PUBLIC, NIST_PAIR, MONTGOMERY_PAIR = 0x4001, 0x7001, 0x4112, 0x7112, 0x7141
PKCS1, PSS, PSS_ANY_SALT, ECDSA, DETERMINISTIC_ECDSA = 0x06000200, 0x06000300, 0x06001300, 0x06000600, 0x06000700
ECDH = 0x09020000
HASHES = {"sha256": 9, "sha384": 10, "sha512": 11}
"""To add to a signature's algorithm."""

_CONFIG = Path(__file__).with_name("psa_config.h")
_UNUSED_FILES = re.compile(
    r"aesce|aria|camellia|ccm|chacha|cmac|debug|des|dhm|ecjpake|lm|md5|nist_kw|padlock|pkcs\d|poly|ripemd|sha[13]\b"
    r"|ssl_(cache|cookie|ticket)|x509(write|_create|_crl|_csr)|version"
)


class PsaStatus(IntEnum):
    SUCCESS = 0
    NOT_SUPPORTED = -134
    INVALID_ARGUMENT = -135
    BUFFER_TOO_SMALL = -138
    INSUFFICIENT_MEMORY = -141
    INSUFFICIENT_ENTROPY = -148
    INVALID_SIGNATURE = -149
    CORRUPTION_DETECTED = -151


class Psa:
    def __init__(self, export, scratch):
        mbedtls = hooked_copy(source_of(MBEDTLS_3), export, scratch / "mbedtls")
        self.flags = (f"-I{mbedtls / 'include'}", f'-DMBEDTLS_CONFIG_FILE="{_CONFIG}"', "-fPIC")
        key = digest(
            "hooked",
            folder_digest(mbedtls, ".c", ".h"),
            _CONFIG.read_text(),
            _UNUSED_FILES.pattern,
            run("gcc", "--version"),
        )
        (scratch / "mbedtls.o").write_bytes(FileCache().fetch("builds", key, lambda: self._compiled(mbedtls)))
        watched = ("-Dcalloc=watched_calloc", "-Dfree=watched_free", "-Dpsa_generate_random=watched_random")
        self.compile_driver(export, scratch / "driver.o", *watched)
        inputs = (Path(__file__).with_name("psa_harness.c"), scratch / "mbedtls.o", scratch / "driver.o")
        wraps = (f"-Wl,--wrap=cyclescout_transparent_{entry}" for entry in ENTRY_POINTS)
        options = (*self.flags, f"-I{export / 'adapters' / 'psa'}", "-shared", "-Wl,-Bsymbolic", *wraps)
        self.library = ctypes.CDLL(compile_on_host(export, scratch / "psa.so", *inputs, *options))

    def _compiled(self, mbedtls):
        sources = [path for path in sorted(mbedtls.glob("library/*.c")) if not _UNUSED_FILES.match(path.name)]
        with TemporaryDirectory() as scratch:
            parallel_map(lambda source: run("gcc", "-Wall", *self.flags, "-c", source, folder=scratch), sources)
            run("ld", "-r", *Path(scratch).glob("*.o"), "-o", "all", folder=scratch)
            return Path(scratch, "all").read_bytes()

    def compile_driver(self, export, output, *flags):
        strict = ("-std=c11", "-O1", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wvla", f"-I{export / 'include'}")
        run("gcc", *strict, *self.flags, *flags, "-c", export / "adapters" / "psa" / "cyclescout_psa.c", "-o", output)

    def variable(self, name, c_type=c_int):
        return c_type.in_dll(self.library, name)

    def taken(self, outcome):
        """How many calls of each entry point were `served` or `passed_on` since this was last asked."""
        counters = {entry: self.variable(f"{outcome}_{entry}") for entry in ENTRY_POINTS}
        counts = {entry: counter.value for entry, counter in counters.items() if counter.value}
        for counter in counters.values():
            counter.value = 0
        return counts

    def key(self, key_type, alg, data=None, bits=0):
        key = c_uint32()
        assert self.call("make_key", byref(key), key_type, alg, data, len(data) if data else bits) == PsaStatus.SUCCESS
        return key.value

    def call(self, name, *arguments):
        words = (c_size_t(argument) if isinstance(argument, int) else argument for argument in arguments)
        return PsaStatus(getattr(self.library, name)(*words))

    def output_of(self, name, *arguments, room=512):
        """The output, or else the error."""
        output, length = ctypes.create_string_buffer(room), c_size_t()
        return self.call(name, *arguments, output, room, byref(length)) or output.raw[: length.value]

    def sign(self, key_type, key, alg, hashed, room=512):
        return self.output_of("psa_sign_hash", self.key(key_type, alg, key), alg, hashed, len(hashed), room=room)

    def verify(self, key_type, key, alg, hashed, signature):
        signed = hashed, len(hashed), signature, len(signature)
        return self.call("psa_verify_hash", self.key(key_type, alg, key), alg, *signed)

    def agree(self, key, peer):
        return self.output_of("psa_raw_key_agreement", ECDH, key, peer, len(peer))
