"""Building a library's setting with GCC, and timing it on the simulator. Equal work is done once."""

import json
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from gmpy2 import powmod

from benchmarks.peers.settings import Setting
from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.explorer.keys.rsa import RsaPrivateKey
from cyclescout.native.calls import Buffer, Call, Constant, Record, Run, Symbol
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.targets import Target
from cyclescout.native.toolchain import firmware
from cyclescout.native.toolchain.cross import Gcc, find_gcc
from cyclescout.native.toolchain.elf import read_image
from cyclescout.native.toolchain.image import Build, Image

DRIVERS = Path(__file__).with_name("drivers")
GCC_NAMES = {"arm": "arm-none-eabi-gcc", "riscv": "riscv64-unknown-elf-gcc"}
FLAGS = ("-O2", "-ffunction-sections", "-fdata-sections", "-fomit-frame-pointer", "-w")
LIBC_HEADERS = "/usr/include/newlib"
_LINKER_SCRIPT = Path(firmware.__file__).with_suffix(".ld")
_ENTRIES = ("peer_open", "peer_run", "peer_private", "peer_public")
_LIBC = frozenset(("memset", "memcpy", "memmove", "calloc", "free"))


@dataclass(frozen=True)
class Cost:
    """Of one operation. RAM is stack, workspace and heap, without the key."""

    cycles: int
    instructions: int
    ram_bytes: int
    code_bytes: int


def gcc_for(target: Target) -> Gcc:
    return find_gcc(GCC_NAMES[target.instruction_set.family])


def message_and_power(key: RsaPrivateKey, operation: str) -> tuple[bytes, bytes]:
    message, length = Random(key.n).randrange(key.n), key.bits // 8
    power = int(powmod(message, key.d if operation == "private" else key.e, key.n))
    return message.to_bytes(length), power.to_bytes(length)


def measure_setting(setting: Setting, target: Target, key: RsaPrivateKey) -> dict[str, Cost]:
    simulator = Simulator(target, _image(setting, target))
    return {operation: _cost(simulator, key, operation) for operation in ("private", "public")}


def _cost(simulator: Simulator, key: RsaPrivateKey, operation: str) -> Cost:
    def simulate() -> bytes:
        message, power = message_and_power(key, operation)
        output, entry, image = Buffer(len(power)), f"peer_{operation}", simulator.image
        call = Call("peer_run", (Symbol(entry), output, Constant(message), len(message)))
        found = simulator.simulate(Run(call, (Call("peer_open", (_record(key),)),), output, expected=power))
        reached = (image.by_name[name] for name in image.reachable([entry]) - _LIBC)
        in_flash = (each for each in reached if not image.section_at(each.address).is_writable)
        code_bytes = sum(each.size_bytes for each in in_flash)
        cost = Cost(found.cycles, found.instructions, found.stack_bytes + found.returned, code_bytes)
        return json.dumps(astuple(cost)).encode()

    entry_key = digest(simulator.fingerprint, hex(key.n), operation)
    return Cost(*json.loads(FileCache().fetch("peer-runs", entry_key, simulate)))


def _record(key: RsaPrivateKey) -> Record:
    def number(value: int) -> Record:
        content = value.to_bytes(-(-value.bit_length() // 8))
        return Record("peer_number", {"bytes": Constant(content), "length": len(content)})

    p, q = key.p, key.q
    parts = {"n": key.n, "e": key.e, "p": p, "q": q, "dp": key.d % (p - 1), "dq": key.d % (q - 1)}
    return Record("peer_key", {name: number(value) for name, value in {**parts, "q_inverse": pow(q, -1, p)}.items()})


def _image(setting: Setting, target: Target) -> Image:
    gcc, library = gcc_for(target), setting.library
    root = library.package.unpacked()
    flags = (*target.instruction_set.compiler_flags, *FLAGS)
    preprocessing = [f"-D{each}" for each in (*library.defines, *setting.defines)]
    preprocessing += [f"-I{DRIVERS}", *(f"-I{root / each}" for each in library.includes), "-isystem", LIBC_HEADERS]
    sources = sorted({DRIVERS / library.driver, *(path for each in setting.sources for path in root.glob(each))})

    def link() -> bytes:
        objects = [_object(gcc, flags, preprocessing, source) for source in sources]
        objects.append(_object(gcc, (*flags, "-ffreestanding"), [], DRIVERS / "runtime.c"))
        with TemporaryDirectory() as scratch:
            paths = [Path(scratch, f"{index}.o") for index in range(len(objects))]
            for path, content in zip(paths, objects, strict=True):
                path.write_bytes(content)
            kept = ("-Wl,--gc-sections,--emit-relocs,-e,peer_run", *(f"-u{name}" for name in _ENTRIES))
            output = Path(scratch, "image.elf")
            _gcc(gcc, *flags, "-nostdlib", *kept, "-T", _LINKER_SCRIPT, *paths, "-lgcc", "-o", output)
            return output.read_bytes()

    inputs = (folder_digest(DRIVERS, ".c", ".h"), _LINKER_SCRIPT.read_bytes(), *map(str, sources))
    key = digest(gcc.identity, library.title, *flags, *preprocessing, *inputs)
    return read_image(FileCache().fetch("peer-builds", key, link), Build(gcc.version, flags))


def _object(gcc: Gcc, flags: tuple[str, ...], preprocessing: list[str], source: Path) -> bytes:
    """Most files come out of the preprocessor the same for many settings."""
    text = _gcc(gcc, *flags, *preprocessing, "-E", "-P", source)

    def compile_text() -> bytes:
        with TemporaryDirectory() as scratch:
            Path(scratch, "source.i").write_bytes(text)
            _gcc(gcc, *flags, "-c", Path(scratch, "source.i"), "-o", Path(scratch, "source.o"))
            return Path(scratch, "source.o").read_bytes()

    return FileCache().fetch("peer-builds", digest(gcc.identity, *flags, text), compile_text)


def _gcc(gcc: Gcc, *arguments: str | Path) -> bytes:
    result = subprocess.run([gcc.path, *arguments], capture_output=True, check=False)
    if result.returncode:
        raise BuildError(f"{gcc.path} failed:\n{result.stderr.decode().strip()}")
    return result.stdout
