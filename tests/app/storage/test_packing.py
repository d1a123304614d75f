from dataclasses import dataclass

import pytest

from cyclescout.app.errors import ConflictError
from cyclescout.app.storage.packing import LinePacker, Packer


@dataclass
class Earlier:
    ms: int


@dataclass
class Later:
    seconds: float


def in_seconds(table):
    return {"seconds": table["ms"] / 1000}


def test_a_value_passes_only_the_upgrades_since_it_was_stored():
    first, second = Packer(Earlier), Packer(Later, [in_seconds])
    third = Packer(float, [in_seconds, lambda table: table["seconds"]])
    assert third.unpack(first.pack(Earlier(1500))) == third.unpack(second.pack(Later(1.5))) == 1.5
    assert third.unpack(third.pack(1.5)) == 1.5


def test_a_page_of_an_earlier_version_is_upgraded():
    stored = LinePacker(Earlier).pack(Earlier(ms) for ms in (1000, 2000, 3000))
    page = LinePacker(Later, [lambda rows: list(map(in_seconds, rows))]).unpack_page(stored, limit=1, offset=1)
    assert (page.items, page.total) == ([Later(2)], 3)


def test_a_value_of_a_later_version_is_refused():
    with pytest.raises(ConflictError, match="newer version"):
        Packer(Earlier).unpack(Packer(Later, [in_seconds]).pack(Later(1)))
