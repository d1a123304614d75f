import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cyclescout.common.cache import FileCache, digest


@pytest.mark.parametrize("damage", [lambda stored: stored[:-1], lambda stored: b"x" + stored[1:], lambda stored: b""])
def test_a_damaged_entry_is_computed_again(tmp_path, damage):
    cache = FileCache(tmp_path)
    path = cache.fetch_path("kind", "key", lambda: b"first")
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
