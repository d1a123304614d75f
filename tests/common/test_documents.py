import pytest

from cyclescout.common.documents import parse_toml, read_toml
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_reads_the_same_however_windows_saves_it_as_unicode(tmp_path, encoding):
    (tmp_path / "a.toml").write_text('a = "Плата"\nb = """基\n板"""\n', encoding, newline="\r\n")
    assert read_toml(tmp_path / "a.toml") == {"a": "Плата", "b": "基\n板"}


@pytest.mark.parametrize(("word", "encoding"), [("Плата", "cp1251"), ("基板", "shift_jis"), ("Clé", "cp1252")])
def test_a_file_in_a_code_page_is_refused_and_not_misread(tmp_path, word, encoding):
    (tmp_path / "a.toml").write_text(f'a = 1\nb = "{word}"\n', encoding)
    with pytest.raises(InputError, match=r"a\.toml is not UTF-8 or UTF-16 text at line 2\. Save it as UTF-8"):
        read_toml(tmp_path / "a.toml")
