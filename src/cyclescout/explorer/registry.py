"""The families of algorithms. Adding one takes its folder and a line here."""

from cyclescout.common.errors import unknown_name
from cyclescout.explorer.family import Family

FAMILIES = [
    Family("cyclescout.families.paper_rsa", ("rsa-blocks",)),
    Family("cyclescout.families.bignum", ("modern",)),
    Family("cyclescout.families.ciphers"),
    Family("cyclescout.families.curves", ("x25519", "ed25519", "p256", "p384")),
    Family("cyclescout.families.lattices", ("ml-kem", "ml-dsa")),
    Family("cyclescout.families.hash_signatures", ("lms",)),
    Family("cyclescout.families.protocols", ("tls13-keys", "tls13-records")),
    Family("cyclescout.families.libraries"),
    Family("cyclescout.families.accelerators"),
]


def find_family(space_name: str) -> Family | None:
    likeliest_first = sorted(FAMILIES, key=lambda family: (space_name not in family.space_names, family.space_names))
    return next((family for family in likeliest_first if space_name in family.spaces), None)


def family_of(space_name: str) -> Family:
    if family := find_family(space_name):
        return family
    raise unknown_name("space", space_name, [name for family in FAMILIES for name in family.spaces])
