"""Why a row must not be shipped."""

from functools import cache

from cyclescout.explorer.spaces.space import Concern, Parameters
from cyclescout.families.bignum.keys import DhGroup
from cyclescout.families.bignum.spaces.groups import is_safe_prime
from cyclescout.families.bignum.tables.pk_programs import EXPONENTIATIONS

SAFE_MODULUS_BITS = 2048
_SAFE_EXPONENT_BITS = 224
_SECRETS = {"encrypt": "the message", "private": "the private key", "group": "the secret exponent"}


def key_concerns(operation: str, bits: int, exponent_bits: int | None = None) -> tuple[Concern, ...]:
    """These mark every row. `exponent_bits` is that of a group's secret exponent."""
    kind = "group" if operation == "group" else "RSA key"
    warnings = {
        f"A {bits}-bit {kind} is too weak; use at least {SAFE_MODULUS_BITS} bits.": bits < SAFE_MODULUS_BITS,
        f"A {exponent_bits}-bit exponent is too weak; use at least {_SAFE_EXPONENT_BITS} bits.": (
            exponent_bits is not None and exponent_bits < _SAFE_EXPONENT_BITS
        ),
    }
    return tuple(Concern(warning) for warning, applies in warnings.items() if applies)


def group_concerns(group: DhGroup, exponent: str) -> tuple[Concern, ...]:
    if exponent == "full" or is_safe_prime(group.p):
        return ()
    warning = f"The exponent has all {group.bits} bits: a short one needs a safe prime, and (p - 1) / 2 is not prime."
    return (Concern(warning, prevents_deployment=False),)


def choice_concerns(operation: str, parameters: Parameters) -> tuple[Concern, ...]:
    return _choice_concerns(
        operation, *(str(parameters[name]) for name in ("timing", "exponentiation", "crt", "check"))
    )


@cache
def _choice_concerns(operation: str, timing: str, exponentiation: str, crt: str, check: str) -> tuple[Concern, ...]:
    secret, unchecked = _SECRETS.get(operation), operation == "private" and check == "no"
    warnings = {
        f"The code's branches and addresses depend on {secret}.": secret is not None and timing == "variable",
        f"The order of squarings and multiplications reveals {secret}.": (
            operation in ("private", "group") and not EXPONENTIATIONS[exponentiation].hides_exponent
        ),
        "CRT without a check of the result gives the key away after one fault.": unchecked and crt != "none",
        "Without a check of the result, faults can reveal the private key.": unchecked and crt == "none",
    }
    return tuple(Concern(warning, is_avoidable=True) for warning, applies in warnings.items() if applies)
