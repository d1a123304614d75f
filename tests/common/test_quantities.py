from typing import Annotated

import pytest
from pydantic import Field

from cyclescout.common.documents import Document, validate
from cyclescout.common.errors import InputError
from cyclescout.common.quantities import BITS, BYTES, COUNT, CYCLES, HERTZ, MILLISECONDS, PICOJOULES

SPELLINGS = [
    (BYTES, 6144, ["6144", "6144 bytes", "6144B", "6,144", "6 144", "6'144", "6_144", "0x1800", "6\u202f144"]),
    (BYTES, 6144, ["6K", "6k", " 6 KB ", "6 KiB", "6Ki", "6 kbytes", "6\xa0kB"]),
    (BYTES, 1_572_864, ["1.5M", "1,5 MiB", "1,536K"]),
    (MILLISECONDS, 5000, ["5 s", "5000 ms", "5000", "5,000.0ms", "5 Seconds", "5e3", "5000000 \u00b5s"]),
    (MILLISECONDS, 1272, ["1.272 sec", "1,272 ms"]),
    (MILLISECONDS, 0.5, ["0,5", ".5", "0,500", "500us"]),
    (HERTZ, 32_768, ["32768", "32.768 kHz", "0.032768MHz"]),
    (BITS, 3072, ["3072", "3,072 bits", "3072.0"]),
    (CYCLES, 25_000_000, ["2.5e7", "25 000 000 cycles"]),
    (PICOJOULES, 550, ["550", "0.55 nJ"]),
]


@pytest.mark.parametrize(("quantity", "value", "texts"), SPELLINGS)
def test_every_spelling_gives_the_same_value(quantity, value, texts):
    assert {text: quantity.parse(text) for text in texts} == dict.fromkeys(texts, value)


@pytest.mark.parametrize(
    ("quantity", "texts"),
    [
        (BYTES, ["", "K", "6.144", "6 kangaroos", "6K 2", "5 ms", "-6K", "0x_", "9" * 5000]),
        (MILLISECONDS, ["soon", "nan", "inf", "5 m", "6K", "1.2.3", "1e999"]),
        (COUNT, ["1.5", "3 bits", "1 2"]),
    ],
)
def test_what_could_be_misread_is_refused(quantity, texts):
    assert [text for text in texts if quantity.parse(text) is not None] == []


def test_a_flag_is_refused_with_its_name_and_an_example():
    with pytest.raises(InputError, match=r"--deadline-ms takes a time, as in 500 ms or 1\.5 s, not 'soon'"):
        MILLISECONDS.read("--deadline-ms", "soon")


class Limits(Document):
    ram_bytes: Annotated[int, Field(strict=True, ge=1), BYTES] | None = None


def test_a_field_takes_text_and_keeps_its_bounds():
    assert validate(Limits, {"ram_bytes": "6K"}, "The file").model_dump() == {"ram_bytes": 6144}
    for given, cause in (("0K", "greater than or equal to 1"), ("lots", "such as 6144 or 6K"), (True, "integer")):
        with pytest.raises(InputError, match=f"ram_bytes: .*{cause}"):
            validate(Limits, {"ram_bytes": given}, "The file")
    accepted = Limits.model_json_schema()["properties"]["ram_bytes"]["anyOf"]
    assert accepted == [{"minimum": 1, "type": "integer"}, {"type": "string"}, {"type": "null"}]
