"""Fetching a source package from Debian, without touching the system's own package lists."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import home_folder, locked
from cyclescout.common.errors import BuildError

MIRROR = os.environ.get("DEBIAN_MIRROR", "http://deb.debian.org/debian")
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


@dataclass(frozen=True)
class SourcePackage:
    suite: str
    name: str

    def unpacked(self) -> Path:
        """The source, with Debian's patches. It is fetched once, and kept where pruning the cache cannot thin it."""
        folder = home_folder() / "peers" / f"{self.name}-{self.suite}"
        folder.parent.mkdir(parents=True, exist_ok=True)
        # Settings are built side by side, and apt-get refuses to run twice.
        with locked(folder.parent / "apt.lock"):
            if folder.exists():
                return folder
            apt = _private_apt(folder.parent / f"apt-{self.suite}", self.suite)
            with TemporaryDirectory(dir=folder.parent) as scratch:
                _run(*apt, "source", "--only-source", self.name, folder=Path(scratch))
                next(path for path in Path(scratch).iterdir() if path.is_dir()).rename(folder)
        return folder

    def version(self) -> str:
        """Upstream's: `3.6.4` for `mbedtls (3.6.4-2) unstable`."""
        heading = (self.unpacked() / "debian" / "changelog").read_text().split("\n", 1)[0]
        return heading.split("(")[1].split(")")[0].rpartition("-")[0].partition("+")[0]


BEARSSL = SourcePackage("bookworm", "bearssl")
MBEDTLS_2 = SourcePackage("bookworm", "mbedtls")
MBEDTLS_3 = SourcePackage("trixie", "mbedtls")
WOLFSSL = SourcePackage("trixie", "wolfssl")


def _private_apt(state: Path, suite: str) -> list[str]:
    (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    (state / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {MIRROR} {suite} main\n")
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    apt = ["apt-get", *(f"-o{name}={value}" for name, value in settings.items())]
    _run(*apt, "update", "--error-on=any", folder=state)
    return apt


def _run(*command: str, folder: Path) -> None:
    try:
        subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    except FileNotFoundError:
        raise BuildError("This benchmark needs Debian's apt-get and dpkg-dev.") from None
    except subprocess.CalledProcessError as error:
        raise BuildError(f"apt-get failed:\n{error.stderr.strip()}") from None
