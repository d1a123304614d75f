import pytest

from tests.support.sanitized import SanitizedLibrary


@pytest.fixture(scope="session")
def sanitized():
    library = SanitizedLibrary()
    yield library
    library.close()
