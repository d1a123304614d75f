"""`cyclescout key pack`, and what firmware links and holds with it and without."""

import ctypes
import re
import shutil
import stat

import pytest
from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15
from cryptography.hazmat.primitives.asymmetric.utils import Prehashed
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import read_real_key, stand_in_key
from cyclescout.export.choice import choose_rows
from cyclescout.export.interfaces import interface_for
from cyclescout.export.key_packing import read_layout
from cyclescout.families.bignum.keys import RsaKeyShape, RsaPrivateKey, ffdhe_group
from tests.support.commands import run_command
from tests.support.exports import Key, Loaded, Status, as_if_explored, exported, numbers_of, run, stage
from tests.support.keys import openssl
from tests.support.packages import require

STORED = {"constants": "stored", "exponentiation": "window1", "unroll": 1}
SEPARATE = STORED | {"squaring": "dedicated", "reduction": "montgomery", "unroll": 4}
METHODS = {
    "montgomery": STORED,
    "digits": SEPARATE | {"limb_bits": 30, "rows": 4},
    "barrett": SEPARATE | {"reduction": "barrett"},
    "computed": STORED | {"constants": "computed"},
}
SHAPE = RsaKeyShape(bits=520, exponent=2**40 + 1, prime_bits=(201, 320))
SECRET = stand_in_key(SHAPE, "not the one that was exported")


@pytest.fixture(scope="module")
def variants(tmp_path_factory):
    require("gcc")
    stages = [stage(f"private-{name}", "private", own, key=SHAPE, bits=520) for name, own in METHODS.items()]
    stages += [stage(f"public-{name}", "verify", own, key=SHAPE, bits=520) for name, own in METHODS.items()]
    stages.append(stage("private-whole", "private", STORED | {"crt": "none", "check": "no"}, key=SHAPE, bits=520))
    folder = tmp_path_factory.mktemp("packing")
    exported(as_if_explored("ibex", *stages), folder)
    return Loaded(folder)


def words_of(loaded, name, key):
    return list(read_layout(loaded.folder, name).words_of(key))


@pytest.mark.parametrize("name", [f"{kind}-{name}" for kind in ("private", "public") for name in METHODS])
def test_the_array_is_what_the_c_packs(variants, name):
    assert words_of(variants, name, SECRET) == list(variants.key(name.replace("-", "_"), numbers_of(SECRET)).packed)


def test_so_it_is_without_crt_for_swapped_primes_a_shorter_key_and_a_group(variants, exchange):
    short, group = stand_in_key(RsaKeyShape.balanced(1000, 3), "any"), ffdhe_group(2048)
    swapped = RsaPrivateKey(SECRET.e, SECRET.q, SECRET.p)
    for loaded, name, key, numbers in (
        (variants, "private-whole", SECRET, numbers_of(SECRET)),
        (variants, "private-digits", swapped, numbers_of(SECRET)),
        (exchange, "verify", short.public, numbers_of(short)),
        (exchange, "group", group, {"modulus": group.p}),
    ):
        assert words_of(loaded, name, key) == list(loaded.key(name.replace("-", "_"), numbers).packed)


@pytest.fixture(scope="module")
def pem():
    return openssl("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048")


def pack(folder, export, *words):
    return run_command(["cyclescout", "key", "pack", "key.pem", "--export", str(export), *words], folder)


def test_the_command_writes_a_private_file_that_signs_as_openssl_does(rsa, pem, tmp_path):
    (tmp_path / "key.pem").write_bytes(pem)
    (tmp_path / "key.c").touch(0o644)
    result = pack(tmp_path, rsa.folder, "--stage", "private", "--output", "key.c")
    assert (result.returncode, stat.S_IMODE((tmp_path / "key.c").stat().st_mode)) == (0, 0o600)
    assert not re.search("[0-9a-f]{8}", result.stdout + result.stderr)

    header = rsa.folder / "include" / "cyclescout.h"
    run("gcc", "-Wall", "-Wextra", "-include", header, "-shared", "-fPIC", "key.c", "-o", "key.so", folder=tmp_path)
    key, digest = Key(rsa, "private"), bytes(range(32))
    assert key.open(type(key.packed).in_dll(ctypes.CDLL(tmp_path / "key.so"), "cyclescout_packed_key_private")) == 0
    theirs = load_pem_private_key(pem, None).sign(digest, PKCS1v15(), Prehashed(SHA256()))
    assert key.sign_pkcs1(256, "sha256", digest) == (Status.OK, theirs)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--stage odd --output key.c", "takes RSA private keys of 1025 bits"),
        ("--stage privat --output key.c", "Did you mean 'private'"),
        ("--output key.c", "Name one with --stage"),
        ("--stage private", "needs --export and --output"),
        ("--stage private --output key.pem", "would replace the key"),
    ],
)
def test_the_command_names_the_cause_and_writes_nothing(rsa_folder, pem, tmp_path, words, cause):
    (tmp_path / "key.pem").write_bytes(pem)
    result = pack(tmp_path, rsa_folder, *words.split())
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"key.pem": pem}


def test_a_key_that_the_stage_cannot_use_is_refused(variants, exchange):
    modp = read_real_key(openssl("genpkey -genparam -algorithm DH -pkeyopt group:modp_2048"))
    for loaded, name, key, cause in (
        (variants, "private-digits", SECRET.public, "this is an RSA public key"),
        (exchange, "verify", SECRET, "an e of up to 32 bits"),
        (exchange, "verify", modp, "this is a Diffie-Hellman group"),
        (exchange, "group", modp, "as its exponent is short"),
    ):
        with pytest.raises(InputError, match=cause):
            words_of(loaded, name, key)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("{", "", "damaged"), ('"umaal"', '"any"', "parameters"), ("2048", "1024", "another way")],
)
def test_a_layout_that_is_not_the_stages_own_is_refused(exchange, tmp_path, old, new, cause):
    with pytest.raises(InputError, match="has no stage"):
        read_layout(tmp_path, None)
    shutil.copytree(exchange.folder / "src" / "stages", tmp_path / "src" / "stages")
    (tmp_path / "layouts").mkdir()
    (tmp_path / "layouts/verify.json").write_text(
        (exchange.folder / "layouts/verify.json").read_text().replace(old, new)
    )
    with pytest.raises(InputError, match=cause):
        read_layout(tmp_path, None)


def interface(operation, **fields):
    exploration = as_if_explored("ibex", stage("own", operation, **fields))
    return interface_for(*choose_rows(exploration, {}, None, allow_undeployable=True))


@pytest.mark.parametrize(
    ("operation", "fields", "functions"),
    [
        ("verify", {}, "pkcs1_verify pss_verify"),
        ("verify", {"padding": "pss", "key_is_fixed": False}, "pss_verify key_pack"),
        ("encrypt", {}, "premaster_encrypt"),
        ("private", {}, "pkcs1_sign pss_sign premaster_decrypt"),
        ("private", {"padding": "none"}, "rsa_private"),
        ("group", {"padding": "premaster"}, "premaster_agree"),
    ],
)
def test_firmware_links_its_padding_and_packs_only_a_key_that_is_not_fixed(operation, fields, functions):
    wanted = {f"cyclescout_{name}" for name in f"{functions} key_open modulus_bytes stage_own".split()}
    assert set(interface(operation, **fields).shipped_symbols) == wanted


def test_a_packed_key_is_flash_if_it_is_fixed_and_otherwise_ram():
    fixed, peers = interface("verify"), interface("verify", key_is_fixed=False)
    # The tag, two lengths, n and e; then the open key's 27 pointers.
    assert (fixed.held_flash_bytes, fixed.held_ram_bytes(4) - fixed.workspace_bytes) == (12 + 256 + 4, 108)
    assert (peers.held_flash_bytes, peers.held_ram_bytes(8) - peers.workspace_bytes) == (0, 12 + 256 + 4 + 216)


def test_firmware_with_a_packed_key_links_nothing_of_packing(exchange, tmp_path):
    sources = [path for path in exchange.folder.glob("src/*/*.c") if not re.search("group|small|encrypt", path.name)]
    flags = ("-O0", "-ffunction-sections", "-fdata-sections", "-nostdlib", "-Wl,--gc-sections")
    roots = ("-Wl,-e,cyclescout_pkcs1_verify", "-Wl,-u,cyclescout_stage_verify", "-Wl,-u,cyclescout_key_open")
    run("gcc", *flags, *roots, "-Iinclude", "-Isrc", *sources, "-o", tmp_path / "boot", folder=exchange.folder)
    linked = run("nm", tmp_path / "boot")
    assert "cs_ring_montgomery_enter_stored" in linked
    assert not re.search("key_pack|cyclescout_store|cs_ring_divide", linked)
