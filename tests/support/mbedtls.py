"""Mbed TLS to build a client against: 2.28 as Debian installs it, and 3.6 from Debian's source."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.peers.debian import MBEDTLS_3
from cyclescout.common.cache import FileCache, digest
from cyclescout.common.errors import BuildError
from cyclescout.common.parallel import parallel_map
from tests.support.exports import run
from tests.support.packages import require_header, stop


def source_of(package):
    try:
        return package.unpacked()
    except BuildError as error:
        return stop(f"needs Debian's source of {package.name}: {error}")


def mbedtls_flags(version, scratch):
    """For gcc, after the program's sources."""
    if version == "2.28":
        require_header("libmbedtls-dev", "mbedtls/ssl.h")
        return "-lmbedtls", "-lmbedx509", "-lmbedcrypto"
    folder = source_of(MBEDTLS_3)
    key = digest("mbedtls", MBEDTLS_3.version(), run("gcc", "--version"))
    (scratch / "mbedtls.o").write_bytes(FileCache().fetch("builds", key, lambda: _compiled(folder)))
    return f"-I{folder / 'include'}", scratch / "mbedtls.o"


def _compiled(folder):
    """With its default settings, which have TLS 1.3."""
    with TemporaryDirectory() as scratch:
        includes = (f"-I{folder / 'include'}", f"-I{folder / 'library'}")
        sources = sorted(folder.glob("library/*.c"))
        parallel_map(lambda source: run("gcc", "-w", *includes, "-c", source, folder=scratch), sources)
        run("ld", "-r", *Path(scratch).glob("*.o"), "-o", "all", folder=scratch)
        return Path(scratch, "all").read_bytes()
