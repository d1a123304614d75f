"""For each reader: how to make an input from a source of chance, and how the product reads it from a file."""

import json
import tomllib
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from io import BytesIO, StringIO
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.asymmetric.mldsa import MLDSA44PrivateKey
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    pkcs7,
    pkcs12,
)
from elftools.elf.elffile import ELFFile
from typer.main import get_command

from cyclescout.app.cli.main import app
from cyclescout.app.reports.formats import FORMATS
from cyclescout.app.service.matrix import expand
from cyclescout.app.service.parsing import read_batch_file
from cyclescout.app.settings import Settings
from cyclescout.app.storage.database import Database
from cyclescout.common.errors import InputError
from cyclescout.explorer import (
    BoardFacts,
    Options,
    Target,
    import_logs,
    load_target,
    load_workload,
    measure,
)
from cyclescout.explorer.keys import read_chain, read_key_file, read_real_key
from cyclescout.explorer.pipeline.candidates import list_candidates
from cyclescout.explorer.platforms.kinds import load_any_target
from cyclescout.explorer.workloads import builtin_workloads
from cyclescout.explorer.workloads.stages import resolve_stages
from cyclescout.families.bignum.keys import ffdhe_group
from cyclescout.native.targets import builtin_targets
from tests.fuzzing.mutations import overwritten, spoiled_bytes, spoiled_document
from tests.support import keys
from tests.support.boards import simulated_log
from tests.support.programs import built
from tests.support.service import SMALL

_EXAMPLES = Path(__file__).parents[2] / "examples"
_CORES = ("ibex", "cortex-m4", "stm32f4", "4w")
_PROGRAM = """
int weights[4] = {1, 10, 100, 1000}, history[300];
__attribute__((noinline)) int weighted(int i) { return history[i] = i & 1 ? weights[i & 3] * i : 500 / weights[i & 3]; }
int total(int count) { int sum = 0; while (count--) sum += weighted(count); return sum; }
"""


class Reader(NamedTuple):
    make: Callable
    read: Callable


def targets(folder):
    tables = [*map(_as_table, builtin_targets()), *map(_read, sorted(_EXAMPLES.glob("targets/*.toml")))]
    tables.append({"clock_hz": 10**8, "readings": [{"bench": "cs:modern:2048:abcdef:abcdef", "cycles": [5, 90]}]})
    programs = {load_target(name).isa: path for name, path in _programs(folder).items()}

    def read(path):
        target = load_any_target(path)
        # What is accepted must also run.
        if isinstance(target, Target) and target.isa in programs:
            measure(programs[target.isa], target, "total", [9])

    return Reader(lambda random: spoiled_document(tables, random), read)


def workloads(folder):
    tables = [SMALL, _read(_EXAMPLES / "repetitive-data.toml"), *map(_as_table, builtin_workloads())]

    def read(path):
        workload = load_workload(path)
        resolve_stages(workload, Options())
        # Listing the modern space takes too long to do for every input.
        if all(stage.space != "modern" for stage in workload.stages):
            list_candidates(workload, Options(), None)

    return Reader(lambda random: spoiled_document(tables, random), read)


def batches(folder):
    options = {"max_ram_bytes": 4096, "deadline_ms": 5.0, "today": {"verify": "5ms"}, "axes": {"crt": ["none"]}}
    sweep = {"field": "timing.mul.latency", "values": "3..5", "areas": [1, 2, 3]}
    tables = [
        _read(_EXAMPLES / "batch.toml"),
        _read(_EXAMPLES / "multiplier-sweep.toml") | {"workloads": [SMALL]},
        {"workloads": [SMALL], "targets": [{"name": "a", "extends": "ibex"}], "sweeps": [sweep], "options": options},
    ]
    database = Database(Settings(f"sqlite:///{folder / 'results.sqlite'}"))
    database.engine.dispose()

    def read(path):
        with database.transaction() as session:
            expand(session, request=read_batch_file(path), folder=path.parent)

    return Reader(lambda random: spoiled_document(tables, random, as_json=random.randrange(2)), read)


def logs(folder):
    """A whole log is fitted, which takes a while, so most cases are only its first lines."""
    whole = simulated_log()
    spellings = [whole.encode(), whole.replace(",", '";"').encode(), whole.replace(",", "\t").encode("utf-16")]

    def make(random):
        if random.randrange(12):
            return spoiled_bytes(random.choice(spellings)[:1000], random)
        lines, share = whole.encode().split(b"\n"), random.choice((0.001, 0.005, 0.02))
        return b"\n".join(spoiled_bytes(line, random)[:2000] if random.random() < share else line for line in lines)

    def read(path):
        import_logs({"The log": path.read_bytes()}, BoardFacts(name="board", clock_hz=10**8))

    return Reader(make, read)


def key_texts(folder):
    key, issuer, group = keys.rsa_key(), keys.rsa_key("issuer"), ffdhe_group(2048)
    chain = [keys.certificate("leaf", key, "root", issuer), keys.certificate("root", issuer, authority=True)]
    numbers = key.private_numbers()
    binary = {
        "PRIVATE KEY": keys.private(key, Encoding.DER),
        "RSA PRIVATE KEY": keys.private(key, Encoding.DER, PrivateFormat.TraditionalOpenSSL),
        "PUBLIC KEY": keys.public(key, Encoding.DER),
        "EC PRIVATE KEY": keys.private(keys.ec_key(), Encoding.DER, PrivateFormat.TraditionalOpenSSL),
        "ED25519 PRIVATE KEY": keys.private(Ed25519PrivateKey.from_private_bytes(bytes(32)), Encoding.DER),
        "EC PUBLIC KEY": keys.public(keys.ec_key(), Encoding.DER),
        "ML-DSA PRIVATE KEY": keys.private(MLDSA44PrivateKey.from_seed_bytes(bytes(32)), Encoding.DER),
        "HSS PUBLIC KEY": bytes.fromhex("00000001 00000006 00000004") + bytes(range(48)),
        "EC CERTIFICATE": keys.certificate("leaf", keys.ec_key(), "root", issuer).public_bytes(Encoding.DER),
        "CERTIFICATE": chain[0].public_bytes(Encoding.DER),
        "PKCS7": pkcs7.serialize_certificates(chain, Encoding.DER),
        "PKCS12": pkcs12.serialize_key_and_certificates(None, key, chain[0], None, NoEncryption()),
        "DH PARAMETERS": keys.der(group.p, group.g),
        "SSH2 PUBLIC KEY": keys.ssh_strings(b"ssh-rsa", 65537, numbers.public_numbers.n),
    }
    texts = [
        keys.pem(*chain),
        keys.private(keys.ec_key(), form=PrivateFormat.OpenSSH),
        keys.openssl("pkey -text -noout", keys.private(keys.ec_key())),
        keys.private(key, form=PrivateFormat.OpenSSH),
        keys.public(key, Encoding.OpenSSH, PublicFormat.OpenSSH),
        json.dumps({"keys": [keys.jwk(n=numbers.public_numbers.n, e=65537, p=numbers.p, q=numbers.q)]}).encode(),
        f"modulus = {numbers.public_numbers.n:#x}\nexponent = 65537\n".encode(),
        f"const uint8_t key[] = {{ 0x{binary['PUBLIC KEY'].hex(',').replace(',', ', 0x')} }};".encode(),
    ]

    def make(random):
        label = random.choice(list(binary))
        inner = spoiled_bytes(binary[label], random)[:100_000]
        armoured = keys.armoured(label, inner[:3000])
        return random.choice((inner, armoured, armoured + texts[0], *[spoiled_bytes(random.choice(texts), random)] * 2))

    def read(path):
        content = read_key_file(path)
        with suppress(InputError):
            read_chain(content)
        read_real_key(content)

    return Reader(make, read)


def elf_files(folder):
    """A spoiled file that still loads is run, so its instructions are generated input too."""
    programs = {name: path.read_bytes() for name, path in _programs(folder).items()}
    cores = {name: load_target(name) for name in programs}
    parts = {name: _parts(content) for name, content in programs.items()}
    chosen = []

    def make(random):
        chosen[:] = [name := random.choice(list(programs))]
        if not random.randrange(10):
            return spoiled_bytes(programs[name], random)
        content, places = programs[name], random.choice(parts[name])
        for _ in range(random.choice((1, 1, 2, 8))):
            content = overwritten(content, random, places)
        return content

    return Reader(make, lambda path: measure(path, cores[chosen[0]], "total", [9], max_cycles=10**5))


def result_files(folder):
    table = json.loads(max(Path(__file__).parents[1].glob("release/assets/*/exploration.json")).read_text())
    # Most of a report is its models, which would draw nearly every change.
    for models in table["provenance"]["models"].values():
        for name in list(models)[1:]:
            del models[name]

    command = get_command(app)

    def read(path):
        report = ["--format", list(FORMATS)[path.stat().st_size % len(FORMATS)], "--output", str(folder / "report")]
        for name, *more in (["show"], ["export", *report]):
            inner = command.commands[name]
            with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
                inner.invoke(inner.make_context(name, [str(path), *more], command.context_class(command)))

    return Reader(lambda random: spoiled_document([table], random, as_json=True), read)


READERS = {
    reader.__name__: reader for reader in (targets, workloads, batches, logs, key_texts, elf_files, result_files)
}


def _programs(folder):
    paths = {name: folder / f"{name}.elf" for name in _CORES}
    for name, path in paths.items():
        if not path.exists():
            path.write_bytes(built(load_target(name), _PROGRAM).elf)
    return paths


def _parts(content):
    """The places of the headers, of each section, and of the code again."""
    elf = ELFFile(BytesIO(content))
    spans = [(0, elf["e_phoff"] + elf["e_phnum"] * elf["e_phentsize"]), *[(elf["e_shoff"], len(content))] * 3]
    for section in elf.iter_sections():
        if section["sh_type"] != "SHT_NOBITS":
            span = (section["sh_offset"], section["sh_offset"] + section["sh_size"])
            spans += [span] * (5 if section.name == ".text" else 1)
    return [range(*span) for span in spans]


def _as_table(document):
    return document.model_dump(mode="json", exclude_none=True)


def _read(path):
    return tomllib.loads(path.read_text())
