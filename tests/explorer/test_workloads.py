import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer import load_workload

VALID = """name = "café"

[[stages]]
name = "sign"
space = "rsa-blocks"
operation = "private"
data_hex = "00ff10"
"""


@pytest.fixture
def load(tmp_path):
    def from_content(content):
        path = tmp_path / "mine.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_workload(path)

    return from_content


@pytest.mark.parametrize(
    "saved",
    [
        VALID.replace("\n", "\r\n").encode("utf-8-sig"),
        VALID.replace("\n", "\r").encode(),
        VALID.encode("utf-16"),
        VALID.encode("utf-16-be"),
        f"```toml\n{VALID}```\n".encode(),
        VALID.replace(" = ", "\xa0=\xa0").encode(),
        VALID.replace("00ff10", "0x00, 0xFF, 0x10").encode(),
        VALID.replace('"00ff10"', '"""\n00:FF:\n10\n"""').encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    assert load(saved) == load(VALID)


def test_text_data_keeps_every_character(load):
    workload = load(VALID.replace('data_hex = "00ff10"', 'data_text = "a\xa0é\\n"'))
    assert workload.stages[0].own_data == b"a\xc2\xa0\xc3\xa9\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("operation", "operaton", r"stages\[1\]: unknown key 'operaton'. Did you mean 'operation'\?"),
        ('"private"', '"sign"', r"stages\[1\].operation: expected 'public' or 'private' \(got 'sign'\)"),
        ('operation = "private"', "", r"stages\[1\].operation: this key is required"),
        ("rsa-blocks", "rsa-block", r"space: Unknown space 'rsa-block'. Did you mean 'rsa-blocks'"),
        ("00ff10", "00fg", r"data_hex: expected hexadecimal digits, but found 'g'"),
        ("00ff10", "", r"expected 1 to 16,384 bytes of data, not 0"),
        ("00ff10", "00" * 16385, r"expected 1 to 16,384 bytes of data, not 16,385"),
        ('data_hex = "00ff10"', "data_bits = 12", r"data_bits: expected a multiple of 8"),
        ("data_hex", "data_bits = 8\ndata_hex", r"exactly one of data_bits, data_hex and data_text"),
        ("data_hex", "modulus_bits = 9000\ndata_hex", r"modulus_bits: expected less than or equal to 8192"),
        ("data_hex", "public_exponent = 4\ndata_hex", r"public_exponent: expected an odd number"),
        ("data_hex", "conventional = { radix = 33 }\ndata_hex", r"conventional: Unknown value of radix '33'.*8, 16"),
        ("[[stages]]", "[axes]\ncrts = ['src']\n[[stages]]", r"axes: Unknown axis 'crts'. Did you mean 'crt'"),
        ("[[stages]]", "[stages]", r"stages: expected a valid list"),
        ('"sign"', "“sign”", r"not valid TOML.*line 4.*curly quotes"),
        (VALID, "", r"is empty"),
        (VALID, VALID + VALID.partition("\n")[2], r"'sign' stands twice"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_names_the_key_and_what_it_expects(load, old, new, message):
    with pytest.raises(InputError, match=r"mine\.toml.*" + message):
        load(VALID.replace(old, new))


def test_a_huge_file_is_refused(load):
    with pytest.raises(InputError, match="larger than the limit"):
        load(b"#" * 2_000_000)


def test_an_unknown_name_is_refused_with_the_valid_ones():
    with pytest.raises(InputError, match=r"Unknown workload.*Valid: .*ssl-handset"):
        load_workload("mine")
