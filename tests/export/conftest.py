import pytest

from cyclescout.families.bignum.keys import DhGroup
from tests.support.exports import Loaded, as_if_explored, exported, stage
from tests.support.modern import SMALL_SAFE_PRIME
from tests.support.packages import require

FAST = {"kernel": "umaal", "rows": 4, "squaring": "dedicated", "reduction": "montgomery", "constants": "stored"}


@pytest.fixture(scope="session")
def rsa_folder(tmp_path_factory):
    """A modulus of 1025 bits makes the padded message of PSS a byte shorter than the signature."""
    require("gcc")
    folder = tmp_path_factory.mktemp("rsa")
    blinded = stage("blinded", "private", FAST | {"blinding": "yes"})
    stages = (
        stage("public", "verify", FAST),
        stage("private", "private", FAST),
        stage("odd", "private", FAST, bits=1025),
    )
    exported(as_if_explored("cortex-m4", *stages, blinded), folder)
    return folder


@pytest.fixture(scope="session")
def rsa(rsa_folder):
    return Loaded(rsa_folder)


@pytest.fixture(scope="session")
def exchange(tmp_path_factory):
    """What a key exchange needs besides a private key. A peer's key has no stored constants."""
    require("gcc")
    folder, computed = tmp_path_factory.mktemp("exchange"), FAST | {"constants": "computed"}
    small_group = DhGroup(p=SMALL_SAFE_PRIME, g=2)
    stages = (
        stage("encrypt", "encrypt", computed, key_is_fixed=False),
        stage("verify", "verify", FAST, padding="pkcs1"),
        stage("group", "group", FAST),
        stage("peers-group", "group", computed, key_is_fixed=False, padding="none"),
        stage("small-short", "group", computed, key=small_group, bits=512),
        stage("small-full", "group", computed, key=small_group, bits=512, exponent="full"),
    )
    exported(as_if_explored("cortex-m4", *stages), folder)
    return Loaded(folder)
