"""The figures that docs/papers.md sets beside the papers', and bitsliced DES against OpenSSL's."""

import ctypes
from collections.abc import Iterator
from ctypes.util import find_library
from random import Random

from benchmarks.figures import Figure
from cyclescout.families.ciphers.swipe import sweep_swipe
from cyclescout.families.ciphers.symmetric import primitives
from cyclescout.native.meters.host import HostMeter
from cyclescout.native.meters.host.stopwatch import packed, read
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import load_target

ARCHITECTURE = ("3des", "blowfish", "idea", "mars", "rc4", "rc6", "aes", "twofish")
TUNING = ("aes", "snow2", "fox128", "serpent", "sha512", "whirlpool")
SHORT_BYTES, LONG_BYTES = 256, 4352


def measure() -> Iterator[Figure]:
    host = HostMeter()
    yield from _against_openssl(host)
    for target in ("host", "cortex-m4", "handset"):
        for width in (sweep := sweep_swipe(target)).widths:
            name, swizzles = (
                f"DES at {width.lanes} lanes on {target}",
                width.swizzle_in_cycles + width.swizzle_out_cycles,
            )
            yield Figure(f"{name}: speed-up over tables ({sweep.basis})", width.speed_up, "×")
            yield Figure(f"{name}: swizzles' share", 100 * swizzles / (swizzles + width.rounds_cycles), "%")
            if width.break_even_blocks:
                yield Figure(f"{name}: wins from", width.break_even_blocks, "blocks")

    timers = {"host": (lambda run: host.measure(run).cycles, host)}
    for target in ("cortex-m4", "handset"):
        timers[target] = ((simulator := Simulator(load_target(target))).cycles, simulator)
    for target, (cycles, meter) in timers.items():
        for name in ARCHITECTURE:
            per_byte, set_up, _ = min(_costs(name, cycles, meter.capabilities, "cbc", 1))
            yield Figure(f"{name}, chained, on {target} ({meter.basis})", 1000 / per_byte, "bytes in 1000 cycles")
            # On the host, a short set-up is lost in the noise of the two readings.
            if meter.basis == "simulated":
                yield Figure(f"{name} on {target}: set-up is a tenth at", 9 * set_up / per_byte, "bytes")
    for name in TUNING:
        for per_byte, _, variant in _costs(name, timers["host"][0], host.capabilities, "ecb", 2):
            yield Figure(f"{name} {variant} on host (measured)", per_byte, "cycles a byte")


def _costs(name, cycles, capabilities, block_mode, streams):
    """Each variant's cycles a byte and of set-up, from two lengths."""
    primitive = primitives()[name]
    mode = block_mode if block_mode in primitive.modes else primitive.default_mode
    streams = streams if primitive.work == "hash" else 1
    key_bytes = primitive.default_key_bits // 8 * any(primitive.key_bits_in(mode))
    messages = [
        primitive.random_message(Random(1), mode, key_bytes, size, streams) for size in (SHORT_BYTES, LONG_BYTES)
    ]
    cases = [(message, primitive.expected(message)) for message in messages]
    for variant in primitive.variants:
        if variant.needs <= capabilities and not primitive.objection(variant, mode, False, streams):
            short, long = (cycles(primitive.run(variant, *case)) / streams for case in cases)
            per_byte = (long - short) / (LONG_BYTES - SHORT_BYTES)
            yield per_byte, short - SHORT_BYTES * per_byte, " ".join(map(str, variant.parameters.values()))


def _against_openssl(host):
    """Both on one stopwatch. Ours counts its key set-up and swizzles; OpenSSL's key is set up beforehand."""
    des, size = primitives()["des"], 16384
    message = des.random_message(Random(1), "ecb", 8, size, 1)
    crypto = ctypes.CDLL(find_library("crypto"))
    crypto.EVP_CIPHER_CTX_new.restype = crypto.EVP_des_ecb.restype = ctypes.c_void_p
    crypto.OpenSSL_version.restype = ctypes.c_char_p
    for provider in (b"legacy", b"default"):
        crypto.OSSL_PROVIDER_load(None, provider)
    context, cipher = ctypes.c_void_p(crypto.EVP_CIPHER_CTX_new()), ctypes.c_void_p(crypto.EVP_des_ecb())
    assert crypto.EVP_EncryptInit_ex(context, cipher, None, message.key, None) == 1, "this OpenSSL has no DES"
    data, output, written = ctypes.create_string_buffer(message.data), ctypes.create_string_buffer(size), ctypes.c_int()
    update = ctypes.cast(crypto.EVP_EncryptUpdate, ctypes.c_void_p).value
    theirs = read(packed(update, context.value, *map(ctypes.addressof, (output, written, data)), size), 1001).cycles
    yield Figure(f"DES in ECB, {crypto.OpenSSL_version(0).decode()} (measured)", theirs / size, "cycles a byte")

    offered = [variant for variant in des.variants if variant.needs <= host.capabilities]
    for variant in offered:
        ours = host.measure(des.run(variant, message, output.raw)).cycles
        name = f"DES {' '.join(map(str, variant.parameters.values()))} on {host.processor.model}, against OpenSSL"
        yield Figure(name, theirs / ours, "×", at_least=4 if variant is offered[-1] else None)
