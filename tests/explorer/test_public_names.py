from importlib import import_module

from cyclescout import explorer


def test_every_public_name_is_found_when_it_is_asked_for():
    for name in explorer.__all__:
        found = getattr(explorer, name)
        assert getattr(import_module(found.__module__), name) is found
    assert not hasattr(explorer, "exploree")
