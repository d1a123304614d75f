"""How to call each routine, so that a meter can time it. Narrow digits keep the chains short."""

from random import Random

from cyclescout.families.ciphers.stimuli import recipes as cipher_recipes
from cyclescout.families.hash_signatures.signing import Scheme
from cyclescout.families.hash_signatures.tables import CHAINS, LMS_BUILD, WORKSPACE_BYTES, program_table, verification
from cyclescout.macromodels.recipe import Recipe, Recipes, steady, varied
from cyclescout.native.calls import Argument, Buffer, Constant, Run

_TABLE = program_table(16, "shared")
_NODE_AT = 164


def recipes(capabilities: frozenset[str]) -> Recipes:
    return {
        **cipher_recipes(LMS_BUILD, capabilities),
        **dict.fromkeys(CHAINS.values(), varied(_chain)),
        "cs_lms_begin": steady(lambda random: (_workspace(random), 0x8080)),
        "cs_lms_finish": steady(lambda random: (_TABLE, _workspace(random))),
        "cs_lms_absorb": varied(_absorb),
        "cs_lms_one_time_key": varied(_one_time_key),
        "cs_lms_climb": varied(_climb),
        "cs_lms_verify": steady(_verify),
        "cs_hss_verify": Recipe(_hss_verify),
    }


def _workspace(random: Random) -> Buffer:
    return Buffer(WORKSPACE_BYTES, random.randbytes(WORKSPACE_BYTES))


def _chain(random: Random) -> tuple[Argument, ...]:
    return _TABLE, Buffer(64, random.randbytes(64)), 0, random.randint(1, 6)


def _absorb(random: Random) -> tuple[Argument, ...]:
    length = random.randint(1, 160)
    return _TABLE, _workspace(random), Constant(random.randbytes(length)), length


def _one_time_key(random: Random) -> tuple[Argument, ...]:
    """A digit of all ones needs no step, so a digest with few zero bits is quick at any width."""
    width, digest = random.choice((2, 4, 8)), bytearray(b"\xff" * 32)
    for place in random.sample(range(32), random.randint(0, 32)):
        digest[place] = 0xFE
    workspace = Buffer(WORKSPACE_BYTES, bytes(_NODE_AT) + digest)
    return _TABLE, workspace, width, Constant(random.randbytes(32 * Scheme(5, width).chain_count))


def _climb(random: Random) -> tuple[Argument, ...]:
    height = random.randint(1, 6)
    return (
        _TABLE,
        _workspace(random),
        (1 << height) + random.getrandbits(height),
        Constant(random.randbytes(32 * height)),
    )


def _verify(random: Random) -> tuple[Argument, ...]:
    signed = Scheme(5, 2).sign(random, random.randbytes(32))
    return (
        _TABLE,
        _workspace(random),
        Constant(signed.key[4:]),
        Constant(signed.signature[4:]),
        Constant(signed.message),
        32,
    )


def _hss_verify(routine: str, random: Random) -> Run:
    return verification(_TABLE, Scheme(5, 2, random.randint(1, 2)).sign(random, random.randbytes(32)))
