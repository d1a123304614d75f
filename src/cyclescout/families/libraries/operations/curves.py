"""Keys, agreements and signatures on curves. `cryptography` gives or checks the answers."""

from collections.abc import Iterator
from functools import partial
from random import Random

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from cyclescout.explorer.spaces.space import Parameters
from cyclescout.families.curves.cases import Case
from cyclescout.families.curves.curves import Curve
from cyclescout.families.curves.oracles import in_der, public_key
from cyclescout.families.curves.spaces.stage import CurveStage
from cyclescout.families.libraries.operations.step import Step

_HASHES: dict[int, hashes.HashAlgorithm] = {256: hashes.SHA256(), 384: hashes.SHA384()}


def steps_of(stage: CurveStage, winner: Parameters, random: Random) -> Iterator[Step]:
    curve, operation = stage.curve, f"{stage.curve.name}-{stage.operation}"
    # ECDSA takes as much of a digest as the order has, so any other length costs the same.
    case = Case.drawn(curve, stage.operation, random, stage.signed_bytes if curve.is_edwards else 0)
    operands = {"secret": case.secret, "public_key": case.public_key, "message": case.data, "signature": b""}
    match stage.operation:
        case "generate":
            output_bytes = len(case.secret) + len(case.public_key)
            yield Step(operation, dict.fromkeys(operands, b""), output_bytes, partial(_is_key_pair, curve))
        case "agree":
            operands |= {"public_key": case.data, "message": b""}
            yield Step.giving(case.expected, operation, operands, is_prepared=True)
        case "sign":
            is_right = case.signature.__eq__ if curve.is_edwards else partial(_is_signature, case)
            yield Step(operation, operands, len(case.signature), is_right, is_prepared=True)
        case "verify":
            operands |= {"secret": b"", "signature": case.signature}
            yield (genuine := Step.giving(b"", operation, operands, is_prepared=stage.fixed_key))
            yield genuine.forged("signature")


def _is_key_pair(curve: Curve, output: bytes) -> bool:
    secret, public = output[: curve.keys.secret_bytes], output[curve.keys.secret_bytes :]
    try:
        # A short secret would be cheaper, and no secret.
        return secret.count(0) < len(secret) // 4 and public_key(curve, secret) == public
    except ValueError:
        return False


def _is_signature(case: Case, output: bytes) -> bool:
    """A library may draw its nonce at random."""
    bits = case.curve.keys.bits
    key = ec.EllipticCurvePublicKey.from_encoded_point(getattr(ec, f"SECP{bits}R1")(), case.public_key)
    try:
        key.verify(in_der(output), case.data, ec.ECDSA(utils.Prehashed(_HASHES[bits])))
    except InvalidSignature:
        return False
    return True
