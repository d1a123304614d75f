"""Exports to test, and their C as a library that Python can call."""

import ctypes
import hashlib
import subprocess
from ctypes import POINTER, byref, c_char_p, c_size_t, c_uint32, c_void_p
from dataclasses import replace
from enum import IntEnum
from functools import cache

from cyclescout.explorer import Options, explore
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import conventional_configuration
from cyclescout.explorer.workloads import Workload
from cyclescout.export import export_c, write_folder
from cyclescout.native.targets import load_target

Status = IntEnum(
    "Status",
    "OK WRONG_LENGTH INPUT_TOO_LARGE CHECK_FAILED SHORT_WORKSPACE WRONG_STAGE WRONG_KEY_SIZE BAD_KEY BAD_ARGUMENT "
    "BAD_SIGNATURE HASH_FAILED BAD_PEER_VALUE BAD_TAG WRONG_STATE EXHAUSTED SHORT_OUTPUT",
    start=0,
)
DIGEST_KINDS = {"raw": 0, "sha1": 1, "sha224": 2, "sha256": 3, "sha384": 4, "sha512": 5}
ANY_SALT = c_size_t(-1).value
UNTOUCHED = b"\x5a"
_GUARD = b"\xa5" * 64


@cache
def small_explored():
    """A result, and its calibrations. Other tests calibrate this target for this size too."""
    axes = {"rows": [4], "unroll": [4], "limb_bits": [32], "product": ["schoolbook"], "reduction": ["montgomery"]}
    options, calibrations = Options(bits=1024, verify=1, axes=axes, include_unsafe=True), []
    return explore("rsa", "ibex", options, on_calibration=calibrations.append), calibrations


def small_exploration():
    return small_explored()[0]


def stage(name, operation, parameters=None, **fields):
    return {"name": name, "space": "modern", "operation": operation, "conventional": parameters or {}, **fields}


def as_if_explored(target, *stages):
    """Each stage's conventional row as its winner, without the calibration. Its figures mean nothing."""
    base, workload = small_exploration(), Workload.model_validate({"name": "made-up", "stages": stages})
    results = []
    for each in workload.stages:
        space = SPACES[each.space]
        chosen = conventional_configuration(space, each)
        figures = {"simulated_cycles": 10**9, "ram_bytes": 1000, "workspace_bytes": 0, "constant_time": "passed"}
        row = replace(base.stages[0].winner, config=chosen.config, parameters=chosen.parameters, **figures)
        results.append(replace(base.stages[0], name=each.name, axes=tuple(space.axes), winner=row, ranking=(row,)))
    tables = (each.model_dump(mode="json", exclude_none=True) for each in (workload, load_target(target)))
    provenance = replace(base.provenance, options=Options(), **dict(zip(("workload", "target"), tables, strict=True)))
    return replace(base, target=target, stages=tuple(results), provenance=provenance)


def exported(exploration, folder, configs=None):
    bundle = export_c(exploration, configs, allow_undeployable=True)
    write_folder(bundle, folder)
    return bundle


def run(*command, folder=None):
    """Fails on a warning too."""
    result = subprocess.run([*map(str, command)], cwd=folder, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    return result.stdout


def compile_on_host(folder, output, *arguments):
    sources = [path for path in sorted(folder.glob("src/**/*.c")) if path.parent.name != "helpers"]
    includes = (f"-I{folder / name}" for name in ("include", "src", "test"))
    run("gcc", "-std=c11", "-O1", "-Wall", "-Wextra", *includes, *sources, *arguments, "-o", output)
    return output


class Bytes(ctypes.Structure):
    _fields_ = (("data", c_char_p), ("length", c_size_t))

    @classmethod
    def of(cls, content):
        return cls(content, len(content))


Compute = ctypes.CFUNCTYPE(ctypes.c_int, c_void_p, c_void_p, POINTER(c_size_t * 2), c_size_t)


class Hash(ctypes.Structure):
    _fields_ = (("digest_bytes", c_size_t), ("compute", Compute), ("context", c_void_p))

    @classmethod
    def of(cls, name, returned=0):
        def compute(context, digest, parts, count):
            result = hashlib.new(name, b"".join(ctypes.string_at(*parts[index]) for index in range(count))).digest()
            ctypes.memmove(digest, result, len(result))
            return returned

        return byref(cls(hashlib.new(name).digest_size, Compute(compute)))


def numbers_of(key):
    p, q, d = key.p, key.q, key.d
    crt = {"p": p, "q": q, "dp": d % (p - 1), "dq": d % (q - 1), "q_inverse": pow(q, -1, p)}
    return {"modulus": key.n, "e": key.e, "d": d} | crt


class Loaded:
    def __init__(self, folder, *arguments):
        self.folder = folder
        self.library = ctypes.CDLL(compile_on_host(folder, folder / "loaded.so", "-shared", "-fPIC", *arguments))
        lines = (line.split() for line in (folder / "include" / "cyclescout.h").read_text().splitlines())
        self.macros = {words[1]: int(words[2]) for words in lines if len(words) == 3 and words[2].isdigit()}

    def key(self, stage_name, numbers):
        key = Key(self, stage_name)
        assert key.pack(numbers) == key.open() == Status.OK
        return key


class Key:
    """Every call is checked to leave the workspace wiped, and what lies behind it alone."""

    def __init__(self, loaded, stage_name):
        self._library, symbol = loaded.library, f"cyclescout_stage_{stage_name}"
        self.stage = byref(c_uint32.in_dll(loaded.library, symbol))
        self.words, packed_words = (loaded.macros[f"{symbol.upper()}_{each}_WORDS"] for each in ("WORKSPACE", "PACKED"))
        self.packed, self.handle = (c_uint32 * packed_words)(), (c_void_p * 27)()

    def call(self, name, *arguments, words=None):
        workspace = ctypes.create_string_buffer(bytes(4 * self.words) + _GUARD)
        arguments = [c_size_t(each) if isinstance(each, int) else each for each in arguments]
        status = getattr(self._library, f"cyclescout_{name}")(*arguments, workspace, c_size_t(words or self.words))
        assert workspace.raw == bytes(4 * self.words) + _GUARD + b"\0"
        return Status(status)

    def pack(self, numbers, words=None):
        """Each has a leading zero, as in DER."""
        values = [numbers.get(name) for name in ("modulus", "e", "d", "p", "q", "dp", "dq", "q_inverse")]
        given = [b"" if each is None else each.to_bytes(each.bit_length() // 8 + 2) for each in values]
        fields = (Bytes * 8)(*map(Bytes.of, given))
        return self.call("key_pack", self.packed, len(self.packed), self.stage, fields, words=words)

    def open(self, packed=None):
        return Status(self._library.cyclescout_key_open(self.handle, self.stage, packed or self.packed))

    def output_of(self, name, length, *arguments, words=None):
        output = ctypes.create_string_buffer(UNTOUCHED * length, length)
        return self.call(name, self.handle, output, *arguments, words=words), output.raw

    def public(self, message, words=None):
        return self.output_of("rsa_public", len(message), message, len(message), words=words)

    def private(self, message, random=None, words=None):
        return self.output_of("rsa_private", len(message), message, len(message), random, words=words)

    def power(self, base, exponent, factor=None):
        return self.output_of("group_power", len(base), base, len(base), exponent, len(exponent), factor)

    def sign_pkcs1(self, length, kind, digest, words=None):
        return self.output_of("pkcs1_sign", length, length, DIGEST_KINDS[kind], Bytes.of(digest), None, words=words)

    def sign_pss(self, length, hashing, digest, salt):
        return self.output_of("pss_sign", length, length, hashing, Bytes.of(digest), Bytes.of(salt), None)

    def verify_pkcs1(self, signature, kind, digest, words=None):
        signed = DIGEST_KINDS[kind], Bytes.of(digest)
        return self.call("pkcs1_verify", self.handle, signature, len(signature), *signed, words=words)

    def verify_pss(self, signature, hashing, digest, salt_length=ANY_SALT):
        return self.call("pss_verify", self.handle, signature, len(signature), hashing, Bytes.of(digest), salt_length)
