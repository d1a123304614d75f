import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cyclescout.common.cache import FileCache, digest
from cyclescout.native.toolchain.host import load_host_library
from tests.support.caching import cached_path


@pytest.mark.parametrize("damage", [lambda stored: stored[:-1], lambda stored: b"x" + stored[1:], lambda stored: b""])
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    cache = FileCache(tmp_path)
    path = cached_path("kind", "key", lambda: b"first", tmp_path)
    assert cache.fetch("kind", "key", lambda: b"unused") == b"first"
    path.write_bytes(damage(path.read_bytes()))
    assert cache.fetch("kind", "key", lambda: b"second") == b"second"
    assert cache.fetch("kind", "key", lambda: b"unused") == b"second"


def test_an_interrupt_leaves_no_entry_and_no_lock(tmp_path):
    def interrupted():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        FileCache(tmp_path).fetch("kind", "key", interrupted)
    assert FileCache(tmp_path).fetch("kind", "key", lambda: b"whole") == b"whole"


def test_callers_that_race_compute_an_entry_once(tmp_path):
    start, computed = threading.Barrier(6), []

    def fetch(number):
        start.wait()
        return FileCache(tmp_path).fetch("kind", "key", lambda: computed.append(number) or bytes([number]) * 10**6)

    with ThreadPoolExecutor(6) as pool:
        results = set(pool.map(fetch, range(6)))
    assert len(computed) == len(results) == 1


def test_a_digest_tells_apart_two_ways_to_split_the_same_bytes():
    assert digest("ab", "c") != digest("a", "bc")


def test_the_folder_may_be_deleted_or_unusable_while_an_entry_is_computed(tmp_path):
    cache = FileCache(tmp_path / "cache")
    assert cache.fetch("kind", "key", lambda: shutil.rmtree(cache.folder) or b"first") == b"first"
    assert cache.fetch("kind", "key", lambda: b"unused") == b"first"
    shutil.rmtree(cache.folder)
    cache.folder.write_text("no folder")
    assert cache.fetch("kind", "key", lambda: b"second") == b"second"


def test_the_cap_holds_and_spares_what_is_in_use(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_MAX_CACHE_MB", "1")
    cache, computed = FileCache(tmp_path), []
    for number in range(80):
        os.utime(cached_path("kind", str(number), lambda: bytes(30_000), tmp_path), (number, number))
        cache.fetch("kind", "favourite", lambda: computed.append(True) or b"favourite")
        assert sum(path.stat().st_size for path in tmp_path.rglob("*") if path.is_file()) <= 1 << 20
    kept = {path.name for path in (tmp_path / "kind").iterdir()}
    assert (len(computed), "0" in kept, "0.lock" in kept, "60" in kept) == (1, False, False, True)


def test_a_library_is_built_and_loaded_whatever_happens_to_the_cache(tmp_path, monkeypatch):
    home, source = tmp_path / "home", tmp_path / "c"
    monkeypatch.setenv("CYCLESCOUT_HOME", str(home))
    source.mkdir()
    (source / "text.c").write_text(
        "#include <stdlib.h>\nint number(const char *text);\nint number(const char *text) { return atoi(text); }\n"
    )
    loaded = load_host_library([source])
    for path in home.rglob("*"):
        if path.is_file():
            path.write_bytes(bytes(path.stat().st_size))
    assert loaded.number(b"41") == 41
    assert load_host_library([source]).number(b"42") == 42

    def fetch_and_delete(*arguments, fetch=FileCache.fetch):
        content = fetch(*arguments)
        shutil.rmtree(home)
        return content

    monkeypatch.setattr(FileCache, "fetch", fetch_and_delete)
    assert load_host_library([source], ["-O1"]).number(b"43") == 43
