"""Ways in which firmware is built."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

from cyclescout.native.calls import Call, Symbol
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain.cross import GCC_VARIABLES
from tests.support.packages import require

HARD, SOFTFP = (f"-mfloat-abi={abi} -mfpu=fpv4-sp-d16" for abi in ("hard", "softfp"))
M33, M7 = "-mcpu=cortex-m33 -mfpu=fpv5-sp-d16", "-mcpu=cortex-m7 -mfpu=fpv5-d16"
FRAME, PROTECTOR, R9 = "-fno-omit-frame-pointer", "-fstack-protector-all", "-ffixed-r9"
NEVER_R9 = "-DCYCLESCOUT_RESERVED_R9"
CHECKED_CALL = Path(__file__).with_name("checked_call.S").read_text()
GCC_PREFIXES = {"arm": "arm-none-eabi", "riscv": "riscv64-unknown-elf"}


def gnu_tool(family, name):
    prefix = GCC_PREFIXES[family]
    return str(require(f"gcc-{prefix}", f"{prefix}-{name}"))


class FirmwareBuild(NamedTuple):
    target_name: str
    compiler: str
    words: str

    def __str__(self):
        return " ".join(self)

    @property
    def flags(self):
        return self.words.split()

    def target(self, monkeypatch):
        """Until the test ends, its builds use the compiler."""
        target = load_target(self.target_name)
        family = target.instruction_set.family
        monkeypatch.setenv(GCC_VARIABLES[family], gnu_tool(family, "gcc") if self.compiler == "gcc" else "")
        return target


def checked(routine, *arguments):
    return Call("checked_call", (*arguments, *[0] * (6 - len(arguments)), Symbol(routine)))


def functions_with_r9(image, folder):
    (folder / "image.elf").write_bytes(image.elf)
    command = [gnu_tool("arm", "objdump"), "-d", "-Mreg-names-raw", folder / "image.elf"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    functions = re.findall(r"^\w+ <(.+)>:\n((?:.+\n)+)", listing, re.MULTILINE)
    return {name for name, code in functions if re.search(r"\br9\b", code)}
