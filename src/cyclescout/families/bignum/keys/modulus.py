"""The limits on the modulus of an RSA key or a group."""

MIN_MODULUS_BITS = 512
MAX_MODULUS_BITS = 8192


def check_modulus_bits(bits: int) -> None:
    if not MIN_MODULUS_BITS <= bits <= MAX_MODULUS_BITS:
        side = "past the limit" if bits > MAX_MODULUS_BITS else "too few"
        raise ValueError(
            f"the modulus has {bits} bits, which is {side}. Bring one of {MIN_MODULUS_BITS} to {MAX_MODULUS_BITS} bits"
        )


def check_modulus(modulus: int) -> None:
    check_modulus_bits(modulus.bit_length())
    if modulus < 0:
        raise ValueError("the modulus is negative. Write it as an unsigned number")
    if modulus % 2 == 0:
        raise ValueError(
            "the modulus is even, so it is damaged or its bytes are reversed. Bring a fresh copy, in big-endian order"
        )
