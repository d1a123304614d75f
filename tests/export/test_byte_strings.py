"""The interface that a family gets from a list of functions, in one export with the stages of two others."""

import ctypes
import hmac
import json
import subprocess
from ctypes import byref, c_size_t, create_string_buffer

import pytest

from cyclescout.export.choice import choose_rows
from cyclescout.export.key_packing import packed_key_source, read_layout
from tests.support.byte_strings import tagging_family, tagging_stage
from tests.support.exports import UNTOUCHED, Bytes, Loaded, Status, as_if_explored, exported, run, stage
from tests.support.packages import require

KEY, MESSAGE = bytes(range(32)), b"what is to be sent"
TAG = hmac.digest(KEY, MESSAGE, "sha256")
STAGES = (
    tagging_stage("mac"),
    tagging_stage("other"),
    {"name": "hash", "space": "sha256", "message_bytes": 80},
    stage("verify", "verify", {"rows": 4}, bits=512),
)


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    require("gcc")
    folder = tmp_path_factory.mktemp("mixed")
    with tagging_family():
        exported(as_if_explored("ibex", *STAGES), folder)
    return Loaded(folder)


def call(loaded, name, *arguments):
    """Checks that the workspace is left wiped."""
    workspace = (ctypes.c_uint64 * 64)()
    words = [c_size_t(argument) if isinstance(argument, int) else argument for argument in arguments]
    status = getattr(loaded.library, f"cyclescout_stage_mac_{name}")(*words, workspace)
    assert not any(workspace)
    return Status(status)


def room(size=32):
    return create_string_buffer(UNTOUCHED * size, size)


def test_all_stages_build_without_warnings_and_pass_their_cases(mixed):
    flags = "CFLAGS=-O0 -fsanitize=address,undefined -fno-sanitize-recover=all"
    printed = run(require("make"), "-s", "-j2", "test", flags, folder=mixed.folder)
    assert printed == "mac: ok\nother: ok\nhash: ok\nverify: ok\n"


def test_the_functions_compute_and_the_header_has_their_lengths(mixed):
    tag = room()
    assert (call(mixed, "tag", tag, 32, Bytes.of(KEY), Bytes.of(MESSAGE)), tag.raw) == (Status.OK, TAG)
    assert call(mixed, "check", Bytes.of(KEY), Bytes.of(MESSAGE), Bytes.of(TAG)) == Status.OK
    assert call(mixed, "check", Bytes.of(KEY), Bytes.of(MESSAGE[1:]), Bytes.of(TAG)) == Status.BAD_TAG
    names = ("TAG_TAG_BYTES", "TAG_KEY_BYTES", "CUT_CUT_MAX_BYTES", "CUT_MESSAGE_MIN_BYTES", "CUT_MESSAGE_MAX_BYTES")
    assert [mixed.macros[f"CYCLESCOUT_STAGE_MAC_{name}"] for name in names] == [32, 32, 32, 1, 32]


def test_a_wrong_argument_is_named_and_nothing_is_written(mixed):
    tag, key, message = room(64), Bytes.of(KEY), Bytes.of(MESSAGE)

    def inside(offset, length):
        return Bytes(ctypes.c_char_p(ctypes.addressof(tag) + offset), length)

    for status, name, *arguments in (
        (Status.SHORT_OUTPUT, "tag", tag, 31, key, message),
        (Status.WRONG_KEY_SIZE, "tag", tag, 32, Bytes.of(KEY[1:]), message),
        (Status.BAD_ARGUMENT, "tag", None, 32, key, message),
        (Status.BAD_ARGUMENT, "tag", tag, 32, key, Bytes(None, 1)),
        (Status.BAD_ARGUMENT, "tag", tag, 32, key, inside(31, 8)),
        (Status.BAD_ARGUMENT, "tag", byref(tag, 7), 32, key, inside(0, 8)),
        (Status.BAD_ARGUMENT, "check", key, message, inside(1, 32)),
        (Status.BAD_ARGUMENT, "cut", tag, 32, None, key, message),
        (Status.WRONG_LENGTH, "cut", tag, 32, byref(c_size_t()), key, Bytes.of(b"")),
        (Status.WRONG_LENGTH, "cut", tag, 32, byref(c_size_t()), key, Bytes.of(bytes(33))),
    ):
        assert (call(mixed, name, *arguments), tag.raw) == (status, UNTOUCHED * 64)
    assert mixed.library.cyclescout_stage_mac_tag(tag, c_size_t(32), key, message, None) == Status.BAD_ARGUMENT
    assert call(mixed, "tag", tag, 32, key, inside(32, 8)) == Status.OK


def test_an_output_is_zeros_beyond_its_length_and_after_a_failure(mixed):
    cut, length = room(), c_size_t()
    assert call(mixed, "cut", cut, 32, byref(length), Bytes.of(KEY), Bytes.of(MESSAGE)) == Status.OK
    assert (length.value, cut.raw) == (len(MESSAGE), TAG[: len(MESSAGE)].ljust(32, b"\0"))
    assert call(mixed, "cut", cut, 32, byref(length), Bytes.of(KEY), Bytes.of(b"\0a")) == Status.BAD_PEER_VALUE
    assert (length.value, cut.raw) == (0, bytes(32))


def test_the_readme_and_the_manifest_describe_each_stage(mixed):
    readme, manifest = ((mixed.folder / name).read_text() for name in ("README.md", "manifest.json"))
    assert "| other | HMAC with SHA-256 | `cyclescout_stage_other_tag`, `_check`, `_cut` |" in readme
    assert readme.count("## Functions on byte strings") == readme.count("## Ciphers and hashes") == 1
    mac, other, *_ = json.loads(manifest)["stages"]
    assert mac["cycles"] == other["cycles"] > 0


def test_a_packed_key_links_only_with_the_layout_that_it_was_packed_for(mixed, tmp_path):
    with tagging_family():
        layout = read_layout(mixed.folder, "mac")
    (tmp_path / "main.c").write_text('#include "cyclescout.h"\nint main(void) { return cyclescout_packed_key_mac[5]; }')

    def build(packed_for):
        (tmp_path / "key.c").write_text(packed_key_source(packed_for, packed_for.pack(KEY, "Key")))
        run("gcc", f"-I{mixed.folder / 'include'}", "main.c", "key.c", "-o", "main", folder=tmp_path)

    build(layout)
    assert subprocess.run([tmp_path / "main"], check=False).returncode == KEY[5]
    with pytest.raises(AssertionError, match="undefined reference to `cyclescout_packed_key_mac_"):
        build(layout.model_copy(update={"version": 2}))


@pytest.mark.parametrize(
    "verifier", [{"space": "lms"}, {"space": "ml-dsa", "operation": "verify"}, {"space": "p256", "operation": "verify"}]
)
def test_a_stage_that_is_named_like_another_stages_function_gets_another_name_in_c(verifier):
    exploration = as_if_explored("ibex", {"name": "image", **verifier}, stage("image-verify", "verify", {}, bits=512))
    chosen = choose_rows(exploration, {}, None, allow_undeployable=True)
    assert [row.identifier for row in chosen] == ["image", "image_verify_again"]
