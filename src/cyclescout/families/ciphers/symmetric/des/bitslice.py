"""Calls to the three steps of one bitsliced swipe, which are timed apart."""

from random import Random

from cyclescout.native.calls import Buffer, Call, Constant, Run

LANES = (32, 64, 128, 256)
SET_KEY = "cs_des_sliced_{}_key"


def context_bytes(key_bytes: int) -> int:
    return 52 + 4 * 112 * (1 if key_bytes == 8 else 3)


def swizzle_in(lanes: int, blocks: int, random: Random) -> Run:
    return Run(Call(f"cs_des_swizzle_in_{lanes}", (Buffer(8 * lanes), Constant(random.randbytes(8 * blocks)), blocks)))


def rounds(lanes: int, key_bytes: int, random: Random) -> Run:
    context = Buffer(context_bytes(key_bytes))
    keying = Call(SET_KEY.format("encrypt"), (context, Constant(random.randbytes(key_bytes)), key_bytes))
    return Run(Call(f"cs_des_rounds_{lanes}", (_slices(lanes, random), context)), (keying,))


def swizzle_out(lanes: int, blocks: int, random: Random) -> Run:
    return Run(Call(f"cs_des_swizzle_out_{lanes}", (_slices(lanes, random), Buffer(8 * blocks), blocks)))


def _slices(lanes: int, random: Random) -> Buffer:
    return Buffer(8 * lanes, random.randbytes(8 * lanes))
