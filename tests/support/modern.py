"""Small and awkward keys for the modern space, and its programs one axis at a time."""

from random import Random

from cyclescout.explorer.keys import stand_in_key
from cyclescout.explorer.spaces import SPACES
from cyclescout.explorer.spaces.listing import configurations
from cyclescout.families.bignum.keys import RsaKeyShape
from cyclescout.families.bignum.spaces.axes import program_of
from cyclescout.families.bignum.spaces.operations import PrivateOperation
from cyclescout.families.bignum.spaces.stage import ModernStage

SPACE = SPACES["modern"]
SMALL_SAFE_PRIME = (3 << 510) + 34127
SAFE = {"exponentiation": ["window2"], "crt": ["garner"], "check": ["yes"], "timing": ["constant"]}


def chosen(**axes):
    """One configuration for each distinct program; by default, for each safe way to multiply."""
    values = SAFE | {name: value if isinstance(value, list) else [value] for name, value in axes.items()}
    return list({each.program: each for each in configurations(SPACE, values)}.values())


def private_programs(**axes):
    return {each.program: program_of(each, is_private=True) for each in chosen(**axes)}


def public_programs(**axes):
    axes = {"exponentiation": "binary", "crt": "none", "check": "no"} | axes
    return {each.program: program_of(each, is_private=False) for each in chosen(**axes)}


def key_of(bits, p_bits, q_bits, exponent=65537):
    return stand_in_key(RsaKeyShape(bits=bits, exponent=exponent, prime_bits=(p_bits, q_bits)), "tests")


def signing(key, message=None):
    random = Random(key.n)
    message = random.randrange(key.n) if message is None else message
    return PrivateOperation(key, message, random.randbytes(-(-key.bits // 8) + 16))


def stage_of(operation, **fields):
    return ModernStage(name=operation, space="modern", operation=operation, **{"bits": 512} | fields)
