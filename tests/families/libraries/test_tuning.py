"""A made-up library, small enough to try every setting of."""

import shutil
from dataclasses import replace

import pytest

from cyclescout.common.errors import BuildError, InputError
from cyclescout.explorer import Options, explore
from cyclescout.families.libraries.compiling import Workshop
from cyclescout.families.libraries.finding import Library, using_libraries
from cyclescout.families.libraries.linking import defines
from cyclescout.families.libraries.timing import _Bench
from tests.support.libraries import STREAM, TOY, tune, workload_of

WORKLOAD = workload_of(STREAM)


def toy(folder=TOY, header=None, **fields):
    library = Library.given(str(folder / "toy.toml"))
    return replace(library, descriptors=[library.descriptor.model_copy(update=fields)], present_header=header)


def edited(tmp_path, name, old, new):
    folder = shutil.copytree(TOY, tmp_path / "a copy")
    text = (folder / name).read_text()
    assert old in text
    (folder / name).write_text(text.replace(old, new))
    return folder


@pytest.fixture(scope="module")
def everything():
    return tune(toy(), WORKLOAD)


def test_a_setting_that_is_wrong_or_does_not_build_is_listed_and_in_no_ranking(everything):
    causes = {(failure.settings["mode"], failure.cause) for failure in everything.failures}
    assert causes == {
        ("short", "In stage stream, chacha20-stream gave a wrong answer."),
        ("hardware", 'GCC stopped at block.c: #error "this chip has no accelerator".'),
    }
    assert (len(everything.ranking), len(everything.failures)) == (16, 32)
    assert {row.settings["mode"] for row in everything.ranking} == {"plain"}


def test_ram_is_stack_and_heap(everything):
    rows = {tuple(row.settings.values()): row for row in everything.ranking}
    on_heap, on_stack = (rows["no", 4, buffer, "plain", "O2"] for buffer in ("heap", "stack"))
    assert (on_heap.heap_bytes, on_stack.heap_bytes) == (256, 0)
    assert on_stack.stack_bytes >= on_heap.stack_bytes + 256 - 32
    assert on_heap.ram_bytes == on_heap.stack_bytes + 256


@pytest.mark.parametrize("objective", ["cycles", "ram", "code"])
@pytest.mark.parametrize("limited", [(), ("ram_bytes",), ("code_bytes",), ("ram_bytes", "code_bytes")])
def test_the_search_finds_the_best_of_all_without_trying_all(everything, objective, limited):
    limits = {size: sorted(getattr(row, size) for row in everything.ranking)[5] for size in limited}
    fitting = [row for row in everything.ranking if all(getattr(row, size) <= most for size, most in limits.items())]
    aim = objective if objective == "cycles" else f"{objective}_bytes"
    options = {f"max_{size}": most for size, most in limits.items()}
    found = tune(toy(exhaustive_up_to=1), WORKLOAD, objective=objective, **options)
    assert (getattr(found.best, aim), found.best.cycles) == min((getattr(row, aim), row.cycles) for row in fitting)
    assert not found.best.broken_limits
    assert len(found.ranking) + len(found.failures) < 48


def test_each_change_has_its_lines_and_what_it_buys(everything):
    best, by_settings = everything.best, {tuple(row.settings.items()): row for row in everything.ranking}
    assert everything.default.settings == {
        "unrolled": "no", "blocks": 1, "buffer": "heap", "mode": "plain", "optimisation": "O2"
    }  # fmt: skip
    assert everything.changes[0].lines == ("#define TOY_UNROLLED",)
    for change in everything.changes:
        undone = best.settings | {change.setting: everything.default.settings[change.setting]}
        without = by_settings[tuple(undone.items())]
        assert change.cycles == best.cycles - without.cycles < 0
        assert (change.heap_bytes, change.code_bytes) == (
            best.heap_bytes - without.heap_bytes,
            best.code_bytes - without.code_bytes,
        )


def test_an_unsafe_setting_is_ranked_only_when_asked_for_and_says_why():
    best = tune(toy(exhaustive_up_to=1), WORKLOAD, include_unsafe=True).best
    assert (best.deployable, best.warnings) == (False, ("It leaves the key stream in memory.",))


def test_the_users_header_is_the_starting_point_even_if_unsafe(everything, tmp_path):
    header = tmp_path / "mine.h"
    header.write_bytes(b"\xef\xbb\xbf/* mine */\r\n#define TOY_UNROLLED\r\n#define TOY_BLOCKS 2\r\n#define TOY_NO_WIPE")
    found = tune(toy(header=header, exhaustive_up_to=1), WORKLOAD)
    assert (found.default.settings["blocks"], found.default.deployable) == ("unchanged", False)
    assert (found.best.deployable, found.changes[0].lines) == (True, ("#undef TOY_NO_WIPE",))
    assert "unrolled" not in [change.setting for change in found.changes]
    assert "/* mine */\n#define TOY_UNROLLED\n" in found.header.text


def test_a_stage_that_the_header_switches_off_is_named_with_the_cause(tmp_path):
    (tmp_path / "mine.h").write_text("#define TOY_NO_CIPHER\n")
    found = tune(toy(header=tmp_path / "mine.h"), WORKLOAD)
    assert (found.ranking, found.missing_stages) == ((), ("stream",))
    assert found.notes == ("toy would have stream with no TOY_NO_CIPHER.",)


def test_a_header_in_the_folder_that_would_hide_the_settings_is_refused(tmp_path):
    folder = shutil.copytree(TOY, tmp_path / "toy")
    (folder / "toy_config.h").write_text("#define TOY_UNROLLED\n")
    with pytest.raises(InputError, match=r"If its folder has a toy_config\.h, move that out"):
        tune(toy(folder), WORKLOAD)


def test_only_what_changed_is_compiled_and_equal_code_is_simulated_once(tmp_path, monkeypatch):
    monkeypatch.setenv("CYCLESCOUT_HOME", str(tmp_path / "home"))
    compiled, simulated, run, simulate = [], [], Workshop.run, _Bench._simulated

    def noting(self, *arguments, about, **more):
        compiled.extend([about] if "-c" in arguments else [])
        return run(self, *arguments, about=about, **more)

    monkeypatch.setattr(Workshop, "run", noting)
    monkeypatch.setattr(_Bench, "_simulated", lambda *arguments: simulated.append(1) or simulate(*arguments))
    unrolled, blocks, *_ = toy().descriptor.axes
    axes = [unrolled, blocks, unrolled.model_copy(update={"name": "idle", "macro": "TOY_UNUSED"})]
    assert len(tune(toy(axes=axes, optimisation=[]), WORKLOAD).ranking) == 8
    assert (sorted(compiled), len(simulated)) == (["block.c"] * 2 + ["driver.c", "runtime.c"] + ["stream.c"] * 2, 4)
    commented = edited(tmp_path, "src/stream.c", "#define BUFFER", "/* A comment. */\n#define BUFFER")
    tune(toy(commented, axes=axes, optimisation=[]), WORKLOAD)
    assert (len(compiled), len(simulated)) == (6, 4)


def test_a_verifier_that_accepts_everything_cannot_win(tmp_path):
    (tmp_path / "yes.c").write_text("int drive_p256_verify(void) { return 0; }\n")
    driver = toy().descriptor.drivers[0].model_copy(update={"file": tmp_path / "yes.c", "operations": ["p256-verify"]})
    with pytest.raises(BuildError, match="p256-verify accepted a forgery"):
        tune(toy(drivers=[driver], axes=[]), workload_of({"name": "verify", "space": "p256", "operation": "verify"}))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("src/toy.h", '"1.2"', '"2.0"', r'holds toy 2\.0, and the known versions are 1\.\*.*known = \["2\.0"\]'),
        ("src/toy.h", "TOY_VERSION", "OTHER", "has no src/toy.h that tells its version. Give the top folder"),
        ("src/block.c", "toy_block", "other", "does not work as it comes. No source defines toy_block. Check"),
        ("src/block.c", "stdint.h", "stdnothing.h", "No such file.* Install the C library's headers"),
        ("src/stream.c", "calloc(1, BUFFER_BYTES)", "(void *)8", "In stage stream, chacha20-stream wrote to the page"),
        ("driver.c", "drive_chacha20_stream", "drive", "The driver does not define drive_chacha20_stream"),
        ("toy.toml", "driver.c", "gone.c", "there is no driver .*gone.c"),
        ("toy.toml", 'macro = "TOY_UNROLLED"', "", r"axes\[1\]: expected either choices, or a macro"),
        ("toy.toml", 'folder = "."', 'folder = "gone"', "There is no folder .*gone"),
        ("toy.toml", 'folder = "."', "", "Say where the source of toy is"),
    ],
)
def test_an_error_gives_its_cause_and_the_next_step(tmp_path, name, old, new, message):
    with pytest.raises((InputError, BuildError), match=message):
        tune(toy(edited(tmp_path, name, old, new), axes=[], optimisation=[]), WORKLOAD)


def test_a_missing_compiler_or_a_target_without_a_simulator_is_refused_before_any_work(monkeypatch):
    with using_libraries([toy()]):
        with pytest.raises(InputError, match="Choose a simulated target"):
            explore(WORKLOAD, "host", Options(libraries=["toy"]))
        monkeypatch.setenv("PATH", "")
        with pytest.raises(InputError, match=r"there is no arm-none-eabi-gcc\. Install it .* --gcc"):
            explore(WORKLOAD, "cortex-m4", Options(libraries=["toy"]))


@pytest.mark.parametrize(
    ("text", "is_defined"),
    [
        ("int\nf(int (*g)(void), int x)\n{", True),
        ("const int f[2] = {1, 2};", True),
        ("void (*f)(int) = 0;", True),
        ("int f;", True),
        ("f:\n  ret", True),
        ("int f(void);", False),
        ("extern int f;", False),
        ("void g(void) {\n  if (f(1)) {\n", False),
        ("int elf(void) {", False),
    ],
)
def test_a_definition_is_told_from_a_use(text, is_defined):
    assert defines(text.encode(), "f") == is_defined
