import subprocess

import pytest

from cyclescout.common.errors import BuildError
from cyclescout.export.stack_bound import stack_bound_bytes
from cyclescout.native.calls import Call, Run
from cyclescout.native.meters.simulator import Simulator
from cyclescout.native.toolchain.firmware import link_files
from tests.support.builds import FirmwareBuild, gnu_tool

FILES = {
    "include/value.h": "#define VALUE 7",
    "src/main.c": """
        #include "value.h"
        const char unused_table[5000] = {1};
        int counted = 1, zeroed[100];
        int unused(int i) { return unused_table[i]; }
        int used(void) { return VALUE + zeroed[counted]++; }
    """,
}
CHAIN = """
typedef void step(int);
extern step *const table[];
static void fill(volatile char *room, int bytes) { while (bytes--) room[bytes] = 0; }
static void leaf(int at) { volatile char room[300]; fill(room, 300 + 0 * at); }
static void middle(int at) { volatile char room[200]; fill(room, 200); table[at + 1](at + 1); }
static void other(int at) { volatile char room[100]; fill(room, 100 + 0 * at); }
step *const table[] = {middle, leaf, other};
void entry(int at) { table[at](at); }
"""
BUILDS = [FirmwareBuild("cortex-m0plus", "clang", "-O0"), FirmwareBuild("ibex", "gcc", "-O0")]


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_only_what_the_roots_reach_is_linked_and_its_flash_is_what_size_says(build, monkeypatch, tmp_path):
    target = build.target(monkeypatch)
    image = link_files(target, FILES, ["src/main.c"], roots=["used"])
    (tmp_path / "image.elf").write_bytes(image.elf)
    size = subprocess.check_output([gnu_tool(target.instruction_set.family, "size"), tmp_path / "image.elf"], text=True)
    text_bytes, data_bytes = map(int, size.splitlines()[1].split()[:2])
    assert image.flash_bytes == text_bytes + data_bytes < 100
    with pytest.raises(BuildError, match="Nothing defines missing"):
        link_files(target, FILES, ["src/main.c"], roots=["missing"])


def test_a_changed_header_is_compiled_again(monkeypatch):
    target = BUILDS[0].target(monkeypatch)
    for value in (7, 8):
        image = link_files(target, FILES | {"include/value.h": f"#define VALUE {value}"}, ["src/main.c"])
        assert Simulator(target, image).simulate(Run(Call("used", ()))).returned == value


@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_the_bound_of_the_stack_follows_calls_through_pointers(build, monkeypatch):
    target = build.target(monkeypatch)
    image = link_files(target, {"chain.c": CHAIN}, ["chain.c"], flags=build.flags)
    used_bytes = Simulator(target, image).simulate(Run(Call("entry", (0,)))).stack_bytes
    bound_bytes = stack_bound_bytes(image, target.instruction_set.family, ["entry"], ["middle", "leaf", "other"])
    assert 500 < used_bytes <= bound_bytes < used_bytes + 32
