"""What a stage on a curve gives to the PSA Crypto driver."""

from dataclasses import dataclass

from cyclescout.export.interfaces.psa_offer import PsaOffer
from cyclescout.families.curves.curves import ED25519, X25519, Curve
from cyclescout.families.curves.programs import Program

_ENTRY_POINTS = ("sign_hash", "verify_hash", "key_agreement", "generate_key", "export_public_key")
_SERVICES = {"generate": "key pairs", "agree": "ECDH", "sign": "ECDSA signing", "verify": "ECDSA verification"}
_FIXED_KEY = "It takes only the table of a key that is fixed when the firmware is built. Explore without `fixed_key`."


@dataclass(frozen=True)
class PsaCurve:
    """A curve as PSA names it."""

    name: str
    family: str
    bits: int
    order: bytes | None = None
    """Which a private key must be below, unless it is clamped."""
    nonce_hash: str = "PSA_ALG_NONE"

    @classmethod
    def of(cls, curve: Curve) -> "PsaCurve":
        if curve is X25519:
            return cls(curve.name, "PSA_ECC_FAMILY_MONTGOMERY", curve.scalar_bits)
        order, bits = curve.group.order.value.to_bytes(curve.keys.secret_bytes), curve.scalar_bits
        return cls(curve.name, "PSA_ECC_FAMILY_SECP_R1", bits, order, f"PSA_ALG_SHA_{bits}")


def offer_of(curve: Curve, program: Program) -> PsaOffer | None:
    """Mbed TLS cannot hold a key of Ed25519."""
    if curve is ED25519:
        return None
    refusal = _FIXED_KEY if program.operation == "verify" and program.comb else None
    return PsaOffer("curve", _ENTRY_POINTS, f"{_SERVICES[program.operation]} with {curve.keys.title}", refusal)
