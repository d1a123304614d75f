"""Cycles on a Cortex-M4 through PSA Crypto, key import included: with the driver, and with Mbed TLS's own code.

Mbed TLS has its default settings for speed, and GCC builds it at -O2. The export is built as its README says.
"""

import hashlib
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils, x25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from benchmarks.figures import Figure
from benchmarks.peers.debian import MBEDTLS_3
from benchmarks.peers.hooked import hooked_copy
from cyclescout import explorer
from cyclescout.common.errors import MismatchError
from cyclescout.common.parallel import parallel_map
from cyclescout.explorer.workloads import Workload
from cyclescout.export import export_c, write_folder
from cyclescout.export.c_text import c_array
from cyclescout.families.libraries.compiling import DRIVERS

TARGET = "cortex-m4"
FIRMWARE = Path(__file__).with_name("peers") / "psa_firmware.c"
GCC = ("arm-none-eabi-gcc", "-mcpu=cortex-m4", "-mthumb", "-O2", "-ffunction-sections", "-fdata-sections")
SETTINGS = """
    ASN1_PARSE_C ASN1_WRITE_C BIGNUM_C ECDH_C ECDSA_C ECDSA_DETERMINISTIC ECP_C ECP_DP_CURVE25519_ENABLED
    ECP_DP_SECP256R1_ENABLED ECP_NIST_OPTIM HAVE_ASM HMAC_DRBG_C MD_C OID_C PKCS1_V15 PKCS1_V21 PSA_CRYPTO_C
    PSA_CRYPTO_EXTERNAL_RNG RSA_C SHA256_C
"""
HOOKED = ("psa_crypto", "psa_crypto_driver_wrappers_no_static")
OTHERS = """
    asn1parse asn1write bignum bignum_core constant_time ecdh ecdsa ecp ecp_curves hmac_drbg md oid platform_util
    psa_crypto_client psa_crypto_ecp psa_crypto_hash psa_crypto_mac psa_crypto_random psa_crypto_rsa
    psa_crypto_slot_management psa_util rsa rsa_alt_helpers sha256
"""
DIGEST, PREHASHED = hashlib.sha256(b"message").digest(), utils.Prehashed(hashes.SHA256())


@dataclass(frozen=True)
class Job:
    space: str
    operation: str
    key_type: str
    alg: str
    key: bytes
    given: bytes
    answer: bytes

    @property
    def name(self) -> str:
        return f"{'rsa-2048' if self.space == 'modern' else self.space}-{self.operation}"

    @property
    def stage(self) -> dict[str, object]:
        stage: dict[str, object] = {"name": self.name, "space": self.space, "operation": self.operation}
        if self.space != "modern":
            return stage
        return stage | ({"operation": "private"} if self.operation == "sign" else {"key_is_fixed": False})


def measure() -> Iterator[Figure]:
    jobs = [*_x25519_jobs(), *_p256_jobs(), *_rsa_jobs()]
    workload = Workload.model_validate({"name": "psa", "stages": [job.stage for job in jobs]})
    bundle = export_c(explorer.explore(workload, TARGET, explorer.Options(axes={"blinding": ["yes"]})))
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_folder(bundle, folder / "export")
        programs = _programs(folder, jobs)
        for index, job in enumerate(jobs):
            driver, own = (_cycles(program, index) for program in programs)
            bare = bundle.figures[job.name].cycles
            yield Figure(f"{job.name}: {driver:,} cycles through the driver, over {bare:,} bare", driver / bare, "×")
            yield Figure(f"{job.name}: Mbed TLS's own {own:,} cycles, over the driver's", own / driver, "×", at_least=1)


def _cycles(program: Path, index: int) -> int:
    found = explorer.measure(program, TARGET, "run_job", [index], setup=["set_up"], expect=0)
    if not found.as_expected:
        raise MismatchError(f"Job {index} of {program.name} did not give the oracle's answer.")
    return found.cycles


def _programs(folder: Path, jobs: list[Job]) -> tuple[Path, Path]:
    """With the driver and without."""

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=folder, check=True)

    mbedtls = hooked_copy(MBEDTLS_3.unpacked(), folder / "export", folder / "mbedtls")
    (folder / "settings.h").write_text("".join(f"#define MBEDTLS_{name}\n" for name in SETTINGS.split()))
    (folder / "jobs.h").write_text(_jobs_in_c(jobs))
    includes = (f"-I{place}" for place in (folder, mbedtls / "include", folder / "export" / "include", DRIVERS))
    gcc = (*GCC, *includes, '-DMBEDTLS_CONFIG_FILE="settings.h"')
    run("make", "-s", "-C", "export", "target", f"TARGET_CC={sys.executable} -m ziglang clang")
    run(*gcc, "-ffreestanding", "-fno-tree-loop-distribute-patterns", "-c", DRIVERS / "runtime.c")
    parallel_map(lambda name: run(*gcc, "-c", mbedtls / "library" / f"{name}.c"), OTHERS.split())
    linking = ("-nostdlib", "-T", DRIVERS / "runtime.ld", "-Wl,--gc-sections,-e,run_job,-u,set_up,-z,noexecstack")
    common = (*gcc, *linking, FIRMWARE, *folder.glob("*.o"), *(mbedtls / "library" / f"{name}.c" for name in HOOKED))
    driver = ("-DCYCLESCOUT_PSA_DRIVER", "export/adapters/psa/cyclescout_psa.c", "export/build/target/libcyclescout.a")
    run(*common, *driver, "-lgcc", "-o", "driver.elf")
    run(*common, "-lgcc", "-o", "own.elf")
    return folder / "driver.elf", folder / "own.elf"


def _jobs_in_c(jobs: list[Job]) -> str:
    arrays, rows = [], []
    for index, job in enumerate(jobs):
        operands = {f"{name}_{index}": getattr(job, name) for name in ("key", "given", "answer")}
        arrays += [c_array(name, content) for name, content in operands.items()]
        spans = ", ".join(f"{{{name}, {len(content)}}}" for name, content in operands.items())
        rows.append(f"    {{{job.operation.upper()}, PSA_KEY_TYPE_{job.key_type}, PSA_ALG_{job.alg}, {spans}}},")
    return "\n".join((*arrays, "static const job jobs[] = {", *rows, "};\n"))


def _x25519_jobs() -> Iterator[Job]:
    own, peer = (x25519.X25519PrivateKey.from_private_bytes(seed) for seed in (DIGEST, DIGEST[::-1]))
    key, peers = ("ECC_KEY_PAIR(PSA_ECC_FAMILY_MONTGOMERY)", "ECDH", DIGEST), peer.public_key()
    yield Job("x25519", "generate", *key, b"", own.public_key().public_bytes_raw())
    yield Job("x25519", "agree", *key, peers.public_bytes_raw(), own.exchange(peers))


def _p256_jobs() -> Iterator[Job]:
    own, peer = (ec.derive_private_key(int.from_bytes(seed), ec.SECP256R1()) for seed in (DIGEST, DIGEST[::-1]))
    point, peers = (key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint) for key in (own, peer))
    halves = utils.decode_dss_signature(own.sign(DIGEST, ec.ECDSA(PREHASHED, deterministic_signing=True)))
    signature, alg = b"".join(half.to_bytes(32) for half in halves), "DETERMINISTIC_ECDSA(PSA_ALG_SHA_256)"
    pair = "ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1)"
    yield Job("p256", "generate", pair, "ECDH", DIGEST, b"", point)
    yield Job("p256", "agree", pair, "ECDH", DIGEST, peers, own.exchange(ec.ECDH(), peer.public_key()))
    yield Job("p256", "sign", pair, alg, DIGEST, DIGEST, signature)
    yield Job("p256", "verify", "ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1)", alg, point, DIGEST, signature)


def _rsa_jobs() -> Iterator[Job]:
    key = rsa.generate_private_key(65537, 2048)
    pair = key.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    public = key.public_key().public_bytes(Encoding.DER, PublicFormat.PKCS1)
    signed = DIGEST, key.sign(DIGEST, padding.PKCS1v15(), PREHASHED)
    yield Job("modern", "sign", "RSA_KEY_PAIR", "RSA_PKCS1V15_SIGN(PSA_ALG_SHA_256)", pair, *signed)
    yield Job("modern", "verify", "RSA_PUBLIC_KEY", "RSA_PKCS1V15_SIGN(PSA_ALG_SHA_256)", public, *signed)
