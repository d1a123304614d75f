"""The exported interface of RSA and Diffie-Hellman, the Mbed TLS adapter, and RSA in the PSA driver."""

from cyclescout.export.choice import ChosenRow
from cyclescout.families.bignum.export.key_layout import NumbersLayout
from cyclescout.families.bignum.export.keyed import KeyedInterface


def interface_for(chosen: ChosenRow) -> KeyedInterface:
    return KeyedInterface(chosen)


def key_layout_type(space_name: str) -> type[NumbersLayout]:
    return NumbersLayout
