"""The step that puts the PSA driver's hooks into Debian's source of Mbed TLS."""

import re

import pytest

from benchmarks.peers.debian import MBEDTLS_2, MBEDTLS_3
from benchmarks.peers.hooked import apply_hooks, copy_of
from cyclescout.export.templating import template
from tests.support.exports import run
from tests.support.mbedtls import source_of
from tests.support.packages import require

EXPORT = template("adapters/psa/apply_hooks.py").path.parents[2]
"""The step and its header are exported as they stand there."""
WRAPPERS = ("psa_crypto_driver_wrappers.h", "psa_crypto_driver_wrappers_no_static.c")


@pytest.fixture
def mbedtls(tmp_path):
    return copy_of(source_of(MBEDTLS_3), tmp_path / "mbed tls")


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def refusal(folder):
    before, finished = contents(folder), apply_hooks(EXPORT, folder)
    assert (finished.returncode, finished.stdout, contents(folder)) == (1, "", before)
    return finished.stderr


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_second_run_changes_nothing(mbedtls, newline):
    wrappers = mbedtls / "library" / WRAPPERS[0]
    wrappers.write_bytes(wrappers.read_bytes().replace(b"\n", newline))
    assert apply_hooks(EXPORT, mbedtls).stdout.count("Wrote ") == 5
    hooked = contents(mbedtls)
    assert apply_hooks(EXPORT, mbedtls).stdout == "The hooks were already in place.\n"
    assert contents(mbedtls) == hooked
    assert set(re.findall(rb"\r?\n", wrappers.read_bytes())) == {newline}


def test_without_the_macro_the_library_is_as_it_was(mbedtls):
    def preprocessed():
        sources = ("library/psa_crypto.c", f"library/{WRAPPERS[1]}")
        return run(require("gcc"), "-E", "-P", "-Iinclude", *sources, folder=mbedtls).split()

    before = preprocessed()
    assert apply_hooks(EXPORT, mbedtls).returncode == 0
    assert preprocessed() == before


def test_a_checkout_without_generated_files_gets_the_hooks_in_their_templates(mbedtls):
    for name in WRAPPERS:
        (mbedtls / "library" / name).unlink()
    assert apply_hooks(EXPORT, mbedtls).returncode == 0
    templates = "".join(path.read_text() for path in mbedtls.glob("scripts/data_files/driver_templates/psa_*"))
    declared = re.findall(r"cyclescout_transparent_\w+", (mbedtls / "library" / "cyclescout_psa.h").read_text())
    assert sorted(re.findall(r"cyclescout_transparent_\w+", templates)) == sorted(declared)


@pytest.mark.parametrize(
    ("version", "cause"), [("4.0.0", "fit only the driver wrappers of 3.6"), ("3.6.2", "Update to 3.6.3")]
)
def test_another_version_is_refused_with_the_cause(mbedtls, version, cause):
    header = mbedtls / "include" / "mbedtls" / "build_info.h"
    header.write_text(header.read_text().replace(MBEDTLS_3.version(), version))
    assert re.search(f"has Mbed TLS {version}, .*{cause}", refusal(mbedtls))


def test_so_are_2_28_and_another_folder(tmp_path):
    assert "is not Mbed TLS's source" in refusal(tmp_path)
    (tmp_path / "include").symlink_to(source_of(MBEDTLS_2) / "include")
    assert "has Mbed TLS 2.28." in refusal(tmp_path)


def test_wrappers_that_a_vendor_changed_are_refused_before_anything_is_written(mbedtls):
    last = mbedtls / "library" / WRAPPERS[1]
    last.write_text(last.read_text().replace("psa_export_public_key_internal", "vendor_export"))
    assert "the call of psa_export_public_key_internal stands there 0 times" in refusal(mbedtls)
