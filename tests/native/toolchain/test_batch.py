import pytest

from cyclescout.common.errors import BuildError
from cyclescout.families.bignum.builds import MODERN
from cyclescout.native.targets import load_target
from cyclescout.native.toolchain import recipe as recipe_module
from cyclescout.native.toolchain.elf import read_image
from cyclescout.native.toolchain.recipe import ObjectFile, Recipe


@pytest.mark.parametrize("target", ["cortex-m4", "ibex"])
def test_files_compiled_together_have_the_code_and_frames_that_each_has_alone(target):
    recipe, sources = Recipe.of(load_target(target)), MODERN.sources[::30]
    flags = [*recipe.flags, *(f"-I{folder}" for folder in MODERN.include_folders)]
    for source, found in zip(sources, recipe.compiler.compile_together(flags, sources), strict=True):
        together, alone = ObjectFile.of(*found), recipe.compile(source, MODERN.include_folders)
        assert together.frames == alone.frames
        assert read_image(together.content).sections == read_image(alone.content).sections


def test_a_faulty_file_among_others_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe_module, "core_count", lambda: 1)
    texts = {tmp_path / "good.c": "int good(void) { return 1; }", tmp_path / "bad.c": "int bad(void) { return x; }"}
    for path, text in texts.items():
        path.write_text(text)
    with pytest.raises(BuildError, match=r"failed:\n\S*bad\.c:1"):
        Recipe.of(load_target("cortex-m4")).compile_once({path: [text] for path, text in texts.items()}, [])
