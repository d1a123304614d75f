import pytest

from cyclescout.families.paper_rsa.builds import PAPER_RSA
from tests.support.sanitized import SanitizedLibrary


@pytest.fixture(scope="session")
def sanitized():
    library = SanitizedLibrary(PAPER_RSA)
    yield library
    library.close()
