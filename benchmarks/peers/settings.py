"""The libraries, and the settings that each is tried with."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.peers.debian import SourcePackage


@dataclass(frozen=True)
class Library:
    name: str
    package: SourcePackage
    driver: str
    includes: tuple[str, ...]
    defines: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return f"{self.name} {self.package.version()}"


@dataclass(frozen=True)
class Setting:
    library: Library
    label: str
    """What the library's user would write."""
    sources: tuple[str, ...]
    """Patterns, within the library's folder."""
    defines: tuple[str, ...]


_MBEDTLS = ("mbedtls.c", ("include", "library"), ('MBEDTLS_CONFIG_FILE="mbedtls_settings.h"',))
BEARSSL = Library("BearSSL", SourcePackage("bookworm", "bearssl"), "bearssl.c", ("inc", "src"))
MBEDTLS_2 = Library("Mbed TLS", SourcePackage("bookworm", "mbedtls"), *_MBEDTLS)
MBEDTLS_3 = Library("Mbed TLS", SourcePackage("trixie", "mbedtls"), *_MBEDTLS)
WOLFSSL = Library("wolfSSL", SourcePackage("trixie", "wolfssl"), "wolfssl.c", (".",), ("WOLFSSL_USER_SETTINGS",))

# By instruction set: the inline assembly for numbers of any size, and the file and switch of the code for fixed sizes.
_WOLFSSL_ASSEMBLY = {
    "rv32im": ("WOLFSSL_SP_RISCV32", None),
    "armv7e-m": ("WOLFSSL_SP_ARM_CORTEX_M", ("sp_cortexm.c", "WOLFSSL_SP_ARM_CORTEX_M_ASM")),
    "armv6-m": ("WOLFSSL_SP_ARM_THUMB", ("sp_armthumb.c", "WOLFSSL_SP_ARM_THUMB_ASM")),
}


def settings_for(isa: str, bits: int) -> list[Setting]:
    return [*_bearssl(isa), *_mbedtls(MBEDTLS_2), *_mbedtls(MBEDTLS_3), *_wolfssl(isa, bits)]


def _label(*switches: str) -> str:
    return " ".join(f"`{switch}`" for switch in switches)


def _bearssl(isa: str) -> Iterator[Setting]:
    choices = [("i15", ()), ("i31", ()), ("i32", ())]
    if isa == "armv6-m":
        choices.append(("i15", ("BR_ARMEL_CORTEXM_GCC",)))
    for engine, switches in choices:
        shared = ("src/codec/ccopy.c", "src/int/i32_div32.c")
        sources = (*shared, f"src/int/{engine}_*.c", f"src/rsa/rsa_{engine}_priv.c", f"src/rsa/rsa_{engine}_pub.c")
        entries = (f"PEER_PRIVATE=br_rsa_{engine}_private", f"PEER_PUBLIC=br_rsa_{engine}_public")
        yield Setting(BEARSSL, _label(engine, *switches), sources, (*entries, *switches))


def _mbedtls(library: Library) -> Iterator[Setting]:
    sources = tuple(f"library/{name}.c" for name in ("bignum", "bignum_core", "constant_time", "platform_util"))
    with_assembly = ((f"MBEDTLS_MPI_WINDOW_SIZE={window}", "MBEDTLS_HAVE_ASM") for window in range(1, 7))
    for switches in (*with_assembly, ("MBEDTLS_MPI_WINDOW_SIZE=4",)):
        yield Setting(library, _label(*switches), sources, switches)


def _wolfssl(isa: str, bits: int) -> Iterator[Setting]:
    def setting(file: str | None, *switches: str) -> Setting:
        sources = tuple(f"wolfcrypt/src/{name}" for name in ("rsa.c", "sp_int.c", "wolfmath.c", file) if name)
        implied = ("WOLFSSL_HAVE_SP_RSA", *["WOLFSSL_SP_ASM"] * (file != "sp_c32.c")) if file else ()
        return Setting(WOLFSSL, _label(*switches), sources, (f"PEER_BITS={bits}", *implied, *switches))

    inline, fixed = _WOLFSSL_ASSEMBLY[isa]
    for protection in ((), ("WC_NO_CACHE_RESISTANT",), ("WC_NO_HARDEN",)):
        # Without arrays of variable length, this one needs more than 64 KiB of stack at 4096 bits.
        if (isa, protection) != ("armv6-m", ("WC_NO_CACHE_RESISTANT",)):
            yield setting(None, "WOLFSSL_SP_MATH_ALL", inline, *protection)
    for variant in ((), ("WOLFSSL_SP_SMALL",), ("WC_NO_CACHE_RESISTANT",)):
        yield setting("sp_c32.c", "WOLFSSL_SP_MATH", *variant)
    yield setting("sp_c32.c", "WOLFSSL_SP_MATH", "WC_NO_CACHE_RESISTANT", "WOLFSSL_SP_LARGE_CODE")
    if fixed:
        file, switch = fixed
        for variant in ((), ("WOLFSSL_SP_SMALL",), ("WOLFSSL_SP_LARGE_CODE",)):
            yield setting(file, "WOLFSSL_SP_MATH", switch, *variant)
