import pytest

from cyclescout.common.documents import parse_toml
from cyclescout.common.errors import InputError


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a." * 400_000 + "a = 1", "32 parts"),
        ("[" + '"a" . ' * 32 + "a]", "32 parts"),
        ("a = 0x" + "f" * 4000, "quotes"),
    ],
    ids=["key", "header", "number"],
)
def test_toml_that_would_take_too_long_or_cannot_be_printed_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_toml(text, "The file")


def test_strings_comments_and_lists_may_hold_the_same():
    dots, digits = "a." * 99, "f" * 4000
    table = parse_toml(f'a = "{dots}" # {dots}\nb = "0x{digits}"\nc = [{"0.5, " * 99}]', "The file")
    assert table == {"a": dots, "b": f"0x{digits}", "c": [0.5] * 99}
