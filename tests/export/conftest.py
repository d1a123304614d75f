import pytest

from tests.support.exports import Loaded, as_if_explored, exported, stage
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
