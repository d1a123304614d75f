import pytest

from cyclescout.app.service.parsing import read_batch_file
from cyclescout.common.errors import InputError

CLEAN = '{\n"name": "a // b", "workloads": ["rsa"], "targets": ["ibex"], "bits": [2048],\n"options": {"verify": 1}\n}\n'


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "batch.json").write_text(text)
        return read_batch_file(tmp_path / "batch.json")

    return read


@pytest.mark.parametrize(
    "text", [f"```json\n{CLEAN}```\n", f"// Ours\n{CLEAN}", CLEAN.replace("2048", "2.048e3").replace("1}", "1.0}")]
)
def test_json_as_people_and_programs_save_it_is_the_same_batch(read, text):
    batch = read(text)
    assert (batch.name, batch.bits, batch.options.verify) == ("a // b", [2048], 1)


def test_a_fraction_is_not_rounded_and_an_error_names_the_files_own_line(read):
    with pytest.raises(InputError, match=r"bits\[1\]: expected a valid integer"):
        read(CLEAN.replace("2048", "2048.5"))
    with pytest.raises(InputError, match="not valid JSON: trailing comma at line 6"):
        read("\n```json\n// Ours\n" + CLEAN.replace("1}", "1,}") + "```")
