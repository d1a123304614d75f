from cyclescout.families.bignum.keys import seeded_rsa_key
from cyclescout.families.bignum.spaces.stage import ModernStage


def linked(seed, *, exponent=65537, key_is_fixed=False):
    key = seeded_rsa_key(512, exponent, seed).public
    return ModernStage(name="check", space="modern", operation="verify", key=key, key_is_fixed=key_is_fixed).shortened()


def test_peers_keys_of_one_size_and_exponent_share_a_link():
    assert linked("one") == linked("other") != linked("one", exponent=3)
    assert (linked("one").own_key.bits, linked("one", exponent=3).own_key.exponent) == (512, 3)


def test_a_key_that_the_firmware_holds_is_linked_itself():
    assert linked("one", key_is_fixed=True).key == seeded_rsa_key(512, 65537, "one").public
