"""Building a bare-metal image for a target."""

import pickle
import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import FileCache, digest
from cyclescout.common.errors import BuildError
from cyclescout.native.library import LIBRARY_FOLDER, Build
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.compiler import zig
from cyclescout.native.toolchain.cross import BundledClang
from cyclescout.native.toolchain.host import c_sources
from cyclescout.native.toolchain.image import Compilation, Image
from cyclescout.native.toolchain.recipe import FREESTANDING, ObjectFile, Recipe

HELPERS_FOLDER = Path(__file__).with_name("helpers")
HELPER_FLAGS = ("-O2", "-fno-lto", "-fno-stack-protector")
"""As a compiler's own library is built, whatever the flags of the rest."""
_LINKER_SCRIPT = Path(__file__).with_name("firmware.ld")
_INCLUDE_FOLDERS = ("include", "src")
_DECLARED_FRAME = re.compile(rb"\0(\w+)\.frame\.(\d+)(?=\0)")
"""The name of the symbol by which a function in assembly tells its frame. See library/assembly/naked.h."""


def library_image(target: Target, build: Build) -> Image:
    """The build, compiled once for the target: a configuration only picks routines from it."""
    return _library_image(Recipe.of(target), build)


def shared_image(core_flags: Sequence[str], build: Build) -> Image:
    """The same for this computer. Its `elf` is a shared library."""
    return _library_image(Recipe(BundledClang(), None, ("-O2", *core_flags, *FREESTANDING)), build)


def build_fingerprint(target: Target) -> str:
    """A hash of all that shapes the target's code, besides the source."""
    return Recipe.of(target).fingerprint


def link_files(
    target: Target,
    files: Mapping[str, str],
    sources: Sequence[str],
    *,
    roots: Sequence[str] | None = None,
    flags: Sequence[str] = (),
) -> Image:
    """Build texts, by relative path, with `include/` and `src/` on the include path. Each step is cached.

    With `roots`, the linker drops every section that those symbols do not reach.
    """
    recipe = Recipe.of(target, flags)
    texts = {source: _included_texts(files, source) for source in sources}

    def build() -> Image:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for path, text in files.items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text)
            includes = [folder / name for name in _INCLUDE_FOLDERS]
            objects = recipe.compile_once({folder / path: texts[path] for path in sources}, includes)
        return link_objects(recipe, objects, roots)

    units = (digest(source, *texts[source]) for source in sources)
    return _kept(digest("link", recipe.fingerprint, repr(roots and sorted(roots)), *units), build)


def _included_texts(files: Mapping[str, str], source: str) -> list[str]:
    texts: dict[str, str] = {}
    pending = [source]
    while pending:
        if (path := pending.pop()) not in texts:
            texts[path] = files[path]
            names = re.findall(r'#\s*include "(.+)"', texts[path])
            folders = (posixpath.dirname(path), *_INCLUDE_FOLDERS)
            places = (posixpath.normpath(posixpath.join(folder, name)) for name in names for folder in folders)
            pending += (place for place in places if place in files)
    return list(texts.values())


@lru_cache(maxsize=128)
def _library_image(recipe: Recipe, build: Build) -> Image:
    key = digest(build.source_hash, recipe.fingerprint)
    image = _kept(key, lambda: link_objects(recipe, recipe.library_objects(build.sources, build.include_folders)))
    if recipe.isa and any(section.is_writable for section in image.sections):
        raise BuildError("The library must have no writable globals.")
    return image


def _kept(key: str, build: Callable[[], Image]) -> Image:
    # Kept parsed, which spares each command the ELF reader. This cache holds code that gets loaded anyway.
    image: Image = pickle.loads(FileCache().fetch("builds", key, lambda: pickle.dumps(build())))
    return image


def _helpers(recipe: Recipe) -> list[ObjectFile]:
    """Flags that these override, or that cannot matter to them, are left out so that more builds share them."""
    plain = replace(recipe, flags=tuple(flag for flag in recipe.flags if not re.match(r"-O|-I|-flto", flag)))
    is_protected = any(flag.startswith("-fstack-protector") for flag in recipe.flags)
    sources = [path for path in c_sources(HELPERS_FOLDER) if is_protected or path.stem != "protector"]
    return plain.adding(*HELPER_FLAGS).library_objects(sources, [LIBRARY_FOLDER])


def link_objects(recipe: Recipe, objects: Sequence[ObjectFile], roots: Sequence[str] | None = None) -> Image:
    from cyclescout.native.toolchain.elf import read_image

    objects = [*objects, *_helpers(recipe)] if recipe.isa else objects
    names = [f"unit{index}.o" for index in range(len(objects))]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, compiled in zip(names, objects, strict=True):
            (folder / name).write_bytes(compiled.content)
        if recipe.isa:
            # The relocations stay in the output, because they tell which function reaches which.
            options = ["--emit-relocs", "-e", "0", "-T", str(_LINKER_SCRIPT)]
            options += [] if roots is None else ["--gc-sections", *(f"--undefined={name}" for name in roots)]
            recipe.compiler.link(recipe.flags, options, names, "image.elf", folder)
        else:
            zig("ld.lld", "--emit-relocs", "-shared", "-Bsymbolic", *names, "-o", "image.elf", folder=folder)
        image = read_image((folder / "image.elf").read_bytes())
    if missing := sorted(set(roots or ()) - image.by_name.keys()):
        raise BuildError(f"Nothing defines {', '.join(missing)}.")
    # Static functions of one name all get the largest of their frames. GCC reports `step.build.0` as `step.build`.
    reported = dict(sorted(frame for compiled in objects for frame in compiled.frames))
    reported |= {name.decode(): int(size) for name, size in _DECLARED_FRAME.findall(image.elf)}
    frames = {
        name: reported.get(name, reported.get(re.sub(r"(\.\d+)?(#\d+)?$", "", name), 0)) for name in image.by_name
    }
    return replace(image, compilation=Compilation(recipe.compiler.version, recipe.flags, frames, recipe.own_flags))
