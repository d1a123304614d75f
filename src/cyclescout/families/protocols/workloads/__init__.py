"""The protocols that the workloads here name, and the schemes among which a user may choose."""

from cyclescout.explorer.workloads.protocols import SchemeChoice
from cyclescout.families.protocols.workloads.boot import Boot
from cyclescout.families.protocols.workloads.tls13 import Tls13

PROTOCOLS = {"secure-boot": Boot(), "tls13": Tls13()}
CHOICES = {
    choice.setting: choice
    for choice in (
        SchemeChoice("signature", "RSA, ECDSA, Ed25519, ML-DSA and LMS", ("secure-boot", "tls13")),
        SchemeChoice("group", "The key exchanges: curves, the post-quantum hybrid and finite fields", ("tls13",)),
    )
}
