import pytest

from tests.release.freeze import ASSETS


@pytest.fixture(scope="session", params=sorted(ASSETS.iterdir()), ids=lambda folder: folder.name)
def release(request):
    """The folder of what one release left behind."""
    return request.param
