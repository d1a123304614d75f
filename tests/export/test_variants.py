"""One export with every way to store a constant or pad a length. Exporting runs each stage on the simulator."""

from random import Random

import pytest

from cyclescout.explorer.keys import stand_in_key
from cyclescout.families.bignum.keys import RsaKeyShape, ffdhe_group
from tests.support.exports import UNTOUCHED, Loaded, Status, as_if_explored, exported, numbers_of, run, stage
from tests.support.packages import require

STORED = {"constants": "stored", "exponentiation": "window2"}
SEPARATE = {"squaring": "dedicated", "reduction": "montgomery"}
METHODS = {
    "interleaved": STORED | {"unroll": 1},
    "digits": STORED | SEPARATE | {"limb_bits": 15, "rows": 4},
    "barrett": STORED | SEPARATE | {"reduction": "barrett"},
    "blocks": STORED | SEPARATE | {"product": "blocks", "kernel": "thumb", "rows": 32, "unroll": 32},
    "karatsuba": SEPARATE | {"product": "karatsuba2", "exponentiation": "window1"},
}
UNBALANCED = RsaKeyShape(bits=600, exponent=2**40 + 1, prime_bits=(201, 400))
HOSTILE = 'x"*/ #error ??/ $(shell false) é'


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    require("gcc")
    stages = [stage(f"public-{name}", "verify", own, bits=1024) for name, own in METHODS.items()]
    stages += [stage(f"private-{name}", "private", own, key=UNBALANCED, bits=600) for name, own in METHODS.items()]
    stages += [stage(name, "private", METHODS["interleaved"] | {"crt": "none"}, bits=512) for name in (HOSTILE, "X")]
    stages.append(stage("x", "verify", METHODS["interleaved"], bits=512))
    stages.append(stage("group", "group", METHODS["interleaved"]))
    folder = tmp_path_factory.mktemp("variants")
    exported(as_if_explored("cortex-m0plus", *stages), folder)
    return Loaded(folder)


@pytest.mark.parametrize("name", METHODS)
def test_a_public_stage_takes_every_shorter_key_within_its_workspace(loaded, name):
    random = Random(name)
    for bits in range(512, 1025):
        n, length = random.getrandbits(bits) | 1 << bits - 1 | 1, -(-bits // 8)
        key, message = loaded.key(f"public_{name}", {"modulus": n, "e": 17}), random.randrange(n)
        assert key.public(message.to_bytes(length)) == (Status.OK, pow(message, 17, n).to_bytes(length))


@pytest.mark.parametrize("name", METHODS)
def test_a_private_stage_takes_any_key_of_its_shape(loaded, name):
    secret = stand_in_key(UNBALANCED, name)
    key = loaded.key(f"private_{name}", numbers_of(secret))
    for message in (0, secret.p, secret.n - 1, Random(name).randrange(secret.n)):
        assert key.private(message.to_bytes(75)) == (Status.OK, pow(message, secret.d, secret.n).to_bytes(75))


def test_a_group_refuses_an_exponent_that_it_would_misread(loaded):
    p, bits = ffdhe_group(2048).p, loaded.macros["CYCLESCOUT_STAGE_GROUP_EXPONENT_BITS"]
    key, base, length = loaded.key("group", {"modulus": p}), (2).to_bytes(256), -(-bits // 8)
    exponent = 2**bits - 1
    assert key.power(base, exponent.to_bytes(length)) == (Status.OK, pow(2, exponent, p).to_bytes(256))
    assert key.power(base, (3).to_bytes(length), (5).to_bytes(256)) == (Status.OK, (40).to_bytes(256))
    for bad in (0, exponent + 2):
        assert key.power(base, bad.to_bytes(length)) == (Status.BAD_ARGUMENT, UNTOUCHED * 256)
    assert key.power(base, b"\3")[0] == Status.WRONG_LENGTH
    assert key.power(p.to_bytes(256), exponent.to_bytes(length))[0] == Status.INPUT_TOO_LARGE


def test_the_known_answers_hold_under_sanitizers_and_names_stay_text(loaded):
    flags = "CFLAGS=-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
    printed = run(require("make"), "-s", "-j2", "test", flags, folder=loaded.folder).splitlines()
    assert len(printed) == 2 * len(METHODS) + 4
    assert {f"{HOSTILE}: ok", "X: ok", "x: ok"} <= set(printed)


def test_a_core_without_long_multiplication_gets_our_constant_time_helper(loaded):
    assert "__aeabi_lmul" in (loaded.folder / "src/helpers/multiply.c").read_text()
    assert "src/helpers/multiply.c" in (loaded.folder / "Makefile").read_text()
    assert not (loaded.folder / "src/helpers/memory.c").exists()
