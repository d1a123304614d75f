import shutil
import subprocess

import pytest

from cyclescout.common.errors import InputError
from cyclescout.explorer.keys import FFDHE_BITS, DhGroup, ffdhe_group


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the openssl command")
@pytest.mark.parametrize("bits", FFDHE_BITS)
def test_named_groups_are_those_of_openssl(bits):
    command = ["openssl", "genpkey", "-genparam", "-algorithm", "DH", "-pkeyopt", f"group:ffdhe{bits}"]
    pem = subprocess.run(command, capture_output=True, check=True).stdout
    fields = subprocess.run(["openssl", "asn1parse"], input=pem, capture_output=True, check=True).stdout.splitlines()
    p, g = (int(line.rpartition(b":")[2], 16) for line in fields[1:3])
    group = ffdhe_group(bits)
    assert (group.p, group.g, group.order, group.name) == (p, g, (p - 1) // 2, f"ffdhe{bits}")


def test_another_generator_makes_another_group():
    assert DhGroup(p=ffdhe_group(2048).p, g=5).name is None


def test_a_size_without_a_named_group_lists_those_that_have_one():
    with pytest.raises(InputError, match="2048, 3072, 4096, 6144, 8192"):
        ffdhe_group(1024)
