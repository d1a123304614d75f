"""How long a whole TLS 1.3 connection takes to explore, with a chain of three algorithms."""

import resource
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding

from benchmarks.figures import Figure
from benchmarks.processes import COMMAND, timed


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as home:
        for seed, (what, most_s) in enumerate((("from an empty cache", 60), ("again with new keys", 10)), 1):
            chain = _fresh_chain(Path(home, f"chain-{seed}.pem"))
            before_s = _processor_s()
            found = timed(
                *(COMMAND, "explore", "tls13", "--target", "nrf52840", "--chain", chain, "--seed", str(seed), "--json"),
                home=Path(home),
            )
            yield Figure(f"`tls13` on `nrf52840` with RSA, P-384 and P-256, {what}", found.seconds, "s", at_most=most_s)
            yield Figure("its processor time", _processor_s() - before_s, "s", at_most=2 * most_s)
            yield Figure("its peak memory", found.megabytes, "MB", at_most=1000)
    accuracy = found.json["accuracy"]
    yield Figure("mean error of its estimates", accuracy["mean_error_percent"], "%", at_most=0.5)
    yield Figure("worst error", accuracy["worst_error_percent"], "%", at_most=3)


def _processor_s() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _fresh_chain(path: Path) -> Path:
    """As on the web: a root of RSA, an intermediate on P-384, and a leaf on P-256."""
    root = rsa.generate_private_key(65537, 2048)
    middle, leaf = (ec.generate_private_key(curve) for curve in (ec.SECP384R1(), ec.SECP256R1()))
    signed = (
        ("leaf", leaf, "middle", middle, hashes.SHA384()),
        ("middle", middle, "root", root, hashes.SHA256()),
        ("root", root, "root", root, hashes.SHA256()),
    )
    with path.open("wb") as file:
        for subject, key, issuer, issuer_key, digest in signed:
            names = (x509.Name.from_rfc4514_string(f"CN={name}") for name in (issuer, subject))
            builder = x509.CertificateBuilder(*names, key.public_key(), 1, datetime(2020, 1, 1), datetime(2099, 1, 1))
            file.write(builder.sign(issuer_key, digest).public_bytes(Encoding.PEM))
    return path
