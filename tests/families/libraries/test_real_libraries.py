"""Debian's sources of the libraries that have descriptors. Only starting points and a few settings are built."""

import hmac
import shlex
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from benchmarks.peers.debian import BEARSSL, MBEDTLS_2, MBEDTLS_3, WOLFSSL
from cyclescout.explorer import Options, load_workload, measure
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.families.libraries.compiling import DRIVERS
from cyclescout.families.libraries.finding import Library
from cyclescout.families.libraries.operations import steps_of
from cyclescout.families.libraries.settings import Settings, Start
from cyclescout.families.protocols.tls13.suites import SUITES
from tests.support.libraries import tune, workload_of
from tests.support.mbedtls import source_of

P256_M = Path(__file__).parents[3] / "examples" / "libraries" / "p256-m.toml"
PUBLIC = {"name": "rsa", "space": "modern", "operation": "verify", "bits": 1024, "public_exponent": 3}
AGREE = {"name": "agree", "space": "x25519", "operation": "agree"}
VERIFY = {"name": "verify", "space": "p256", "operation": "verify"}
OPEN = {"name": "open", "space": "chacha20-poly1305", "direction": "decrypt", "message_bytes": 100}
DIGEST = {"name": "digest", "space": "sha256", "message_bytes": 1000}
PROGRAM = """
#include "driver.h"
int drive_sha256_digest(uint8_t *, const message_job *, void *);
static const _Alignas(8) uint8_t data[1000] = {1};
static const message_job job = {.data = &(const driver_bytes){data, sizeof data}};
static _Alignas(8) uint8_t output[32];
int hash(void) { return drive_sha256_digest(output, &job, 0); }
"""


def library(name, package, axes=(), optimisation=()):
    whole = Library.given(f"{name}={source_of(package)}")
    kept = [axis for axis in whole.descriptor.axes if axis.name in axes]
    return replace(
        whole, descriptors=[whole.descriptor.model_copy(update={"axes": kept, "optimisation": optimisation})]
    )


@pytest.mark.parametrize(
    ("name", "package", "version", "stages", "missing"),
    [
        ("mbedtls", MBEDTLS_2, "2.28.", (PUBLIC, OPEN, DIGEST), ()),
        ("mbedtls", MBEDTLS_3, "3.6.", (VERIFY, OPEN, DIGEST), ()),
        ("wolfssl", WOLFSSL, "5.", (AGREE, OPEN, DIGEST), ()),
        ("bearssl", BEARSSL, "", (PUBLIC, AGREE, OPEN, DIGEST), ()),
        (P256_M, MBEDTLS_3, "", (VERIFY, DIGEST), ("digest",)),
    ],
    ids=["mbedtls-2", "mbedtls-3", "wolfssl", "bearssl", "p256-m"],
)
def test_each_gives_the_oracles_answers_as_it_comes(name, package, version, stages, missing):
    found = tune(library(name, package), workload_of(*stages), "cortex-m4")
    assert found.version.startswith(version)
    assert (found.failures, found.missing_stages) == ((), missing)
    assert list(found.default.cycles_by_stage) == [stage["name"] for stage in stages if stage["name"] not in missing]
    assert found.default.deployable == (PUBLIC not in stages), "a key of 1024 bits marks every row"


@pytest.mark.parametrize(
    ("maths", "is_safe"), [("WOLFSSL_SP_MATH_ALL", True), ("USE_FAST_MATH", False), ("USE_INTEGER_HEAP_MATH", False)]
)
def test_only_some_back_ends_of_wolfssl_are_safe_without_a_further_macro(maths, is_safe):
    descriptor = Library.given(f"wolfssl={source_of(WOLFSSL)}").descriptor
    start = Start({maths: "", "WC_RSA_BLINDING": ""}, "O2")
    settings = Settings.of(descriptor, start, {"rsa-private"}, lambda choice: True)
    assert any(choice.unsafe for choice in settings.choices(settings.start)) != is_safe


def test_tables_indexed_by_secrets_are_not_deployable_behind_a_cache():
    cipher, bearssl = workload_of({"name": "ctr", "space": "aes", "mode": "ctr"}), library("bearssl", BEARSSL, ["aes"])
    bests = [tune(bearssl, cipher, target).best for target in ("cortex-m4", "stm32f4")]
    assert [(row.settings["aes"], row.deployable) for row in bests] == [("big", True), ("ct", True)]


def test_long_products_of_secrets_are_not_deployable_where_the_multiplier_ends_early():
    bearssl = library("bearssl", BEARSSL, ["poly1305"])
    on_m4, on_m3 = (tune(bearssl, workload_of(OPEN), target) for target in ("cortex-m4", "cortex-m3"))
    assert (on_m4.best.settings["poly1305"], on_m4.best.deployable) == ("ctmul", True)
    assert (on_m3.best.settings["poly1305"], on_m3.best.deployable) == ("ctmul32", True)
    assert not on_m3.default.deployable
    assert "ends early" in on_m3.default.warnings[0]


@pytest.mark.parametrize(("operation", "is_deployable"), [("verify", True), ("encrypt", False)])
def test_a_multiplier_that_ends_early_matters_only_to_a_stage_with_a_secret(operation, is_deployable):
    stage = PUBLIC | {"operation": operation, "bits": 2048}
    found = tune(library("mbedtls", MBEDTLS_2), workload_of(stage), "cortex-m3")
    assert found.best.deployable == is_deployable


def test_the_librarys_own_build_takes_the_exported_header_and_gives_the_ranked_cycles(tmp_path):
    mbedtls = library("mbedtls", MBEDTLS_3, ["small_sha256"], ["Os"])
    found = tune(mbedtls, workload_of(DIGEST), "cortex-m0plus", objective="code")
    assert found.best.settings == {"small_sha256": "yes", "optimisation": "Os"}
    (tmp_path / found.header.file_name).write_text(found.header.text)
    stated = found.header.text.partition("with: ")[2].partition(" */")[0]
    flags = f"-mcpu=cortex-m0plus -mthumb -ffunction-sections -fdata-sections -I{tmp_path} {stated}"
    for name in "include", "3rdparty", "scripts", "framework":
        (tmp_path / name).symlink_to(mbedtls.folder / name)
    (tmp_path / "library").mkdir()
    for path in (mbedtls.folder / "library").iterdir():
        (tmp_path / "library" / path.name).symlink_to(path)
    objects = ["sha256.o", "platform_util.o"]
    make = ["make", "-C", "library", "CC=arm-none-eabi-gcc", f"CFLAGS={flags}", "GEN_FILES=", *objects]
    subprocess.run(make, cwd=tmp_path, check=True)
    (tmp_path / "program.c").write_text(PROGRAM)
    gcc = ["arm-none-eabi-gcc", *shlex.split(flags), "-Iinclude", f"-I{DRIVERS}"]
    subprocess.run([*gcc, "-O2", "-ffreestanding", "-c", DRIVERS / "runtime.c"], cwd=tmp_path, check=True)
    inputs = ["program.c", DRIVERS / "mbedtls" / "hashes.c", "runtime.o", *(f"library/{name}" for name in objects)]
    subprocess.run([*gcc, "-nostdlib", "-Wl,--gc-sections,-e,hash", *inputs, "-lgcc"], cwd=tmp_path, check=True)
    measured = measure(tmp_path / "a.out", "cortex-m0plus", "hash")
    assert measured.returned == 0
    assert sum(function.cycles for function in measured.functions if function.name != "hash") == found.best.cycles
    assert abs(measured.cycles - found.default.cycles) > 1000


def test_the_key_schedule_of_tls_13_is_as_many_hmacs_as_the_oracle_makes(monkeypatch):
    for settings in {}, {"resumed": True}:
        stages = resolve_stages(load_workload("tls13"), Options(settings=settings))
        stage = next(stage for stage in stages if stage.space == "tls13-keys")
        steps = steps_of(stage, {"suite": "aes256-gcm"}, 1)
        asked = [len(step.operands["data"]) for step in steps if "hmac" in step.operation for _ in range(step.count)]
        made, digest = [], hmac.digest
        with monkeypatch.context() as patch:
            patch.setattr(hmac, "digest", lambda *given: made.append(len(given[1])) or digest(*given))  # noqa: B023
            assert stage.drawn(SUITES["aes256-gcm"], Random(1)).expected
        assert sorted(asked) == sorted(made)
