"""Python's integers as the library's numbers."""

from cyclescout.native.calls import Buffer, Constant, Record

LIMB_BITS = 32
LIMB_BYTES = 4


def limb_count(value: int) -> int:
    return max(1, -(-value.bit_length() // LIMB_BITS))


def limb_bytes(value: int, limbs: int) -> bytes:
    return value.to_bytes(limbs * LIMB_BYTES, "little")


def constant_limbs(value: int, limbs: int) -> Constant:
    return Constant(limb_bytes(value, limbs))


def writable_limbs(limbs: int, value: int = 0) -> Buffer:
    return Buffer(limbs * LIMB_BYTES, limb_bytes(value, limbs) if value else b"")


def number_record(value: int) -> Record:
    limbs = limb_count(value)
    return Record("cs_number", {"value": constant_limbs(value, limbs), "limbs": limbs})
