"""Building a bare-metal image for a target."""

import base64
import json
import pickle
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from cyclescout.common.cache import FileCache, digest, folder_digest
from cyclescout.common.errors import BuildError
from cyclescout.common.parallel import parallel_map
from cyclescout.native.isa import InstructionSet
from cyclescout.native.library import LIBRARY_FOLDER, PUBLIC_KEY, Part, source_hash, unit_hash, unit_texts
from cyclescout.native.targets import Target
from cyclescout.native.toolchain.compiler import zig
from cyclescout.native.toolchain.cross import BundledClang, Compiler, compiler_for
from cyclescout.native.toolchain.host import c_sources
from cyclescout.native.toolchain.image import Build, Image

HELPERS_FOLDER = Path(__file__).with_name("helpers")
_LINKER_SCRIPT = Path(__file__).with_name("firmware.ld")
_FREESTANDING = ("-ffreestanding", "-ffunction-sections", "-fdata-sections")


@dataclass(frozen=True)
class _Recipe:
    compiler: Compiler
    isa: InstructionSet | None
    """None for a shared library of this computer."""
    flags: tuple[str, ...]


def _recipe(target: Target, extra_flags: Sequence[str] = ()) -> _Recipe:
    isa = target.instruction_set
    compiler = compiler_for(isa)
    offered = (f"-DCS_HAS_{name.upper().replace('-', '_')}=1" for name in sorted(target.capabilities))
    shaping = (f"-{target.optimisation}", *_FREESTANDING)
    return _Recipe(compiler, isa, (*compiler.core_flags(isa), *shaping, *offered, *extra_flags))


def compiler_flags(target: Target) -> tuple[str, ...]:
    """The flags that shape the target's code."""
    return _recipe(target).flags


def library_image(target: Target, part: Part = PUBLIC_KEY) -> Image:
    """A part of the library, compiled once for the target: a configuration only picks routines from it."""
    return _library_image(_recipe(target), part)


def shared_image(core_flags: Sequence[str], part: Part) -> Image:
    """The same for this computer. Its `elf` is a shared library."""
    return _library_image(_Recipe(BundledClang(), None, ("-O2", *core_flags, *_FREESTANDING)), part)


def build_fingerprint(target: Target) -> str:
    """A hash of all that shapes the target's code, besides the source."""
    return _recipe_digest(_recipe(target))


def build_image(target: Target, sources: Sequence[Path], extra_flags: Sequence[str] = ()) -> Image:
    """Compile other C or assembly for the target, without caching. Its `elf` is the linked file."""
    return _build(_recipe(target, extra_flags), sources, _fresh_objects)


@lru_cache(maxsize=128)
def _library_image(recipe: _Recipe, part: Part) -> Image:
    key = digest(source_hash(part), _recipe_digest(recipe))

    def build() -> bytes:
        return pickle.dumps(_build(recipe, c_sources(*part.folders), _cached_objects))

    # Kept parsed, which spares each command the ELF reader. This cache holds code that gets loaded anyway.
    image: Image = pickle.loads(FileCache().fetch("builds", key, build))
    if recipe.isa and any(section.is_writable for section in image.sections):
        raise BuildError("The library must have no writable globals.")
    return image


@cache
def _toolchain_digest() -> str:
    return folder_digest(Path(__file__).parent, ".py", ".ld", ".c", ".h")


def _recipe_digest(recipe: _Recipe) -> str:
    return digest(_toolchain_digest(), recipe.compiler.identity, *recipe.flags)


def _helpers(recipe: _Recipe) -> dict[str, bytes]:
    """Like a compiler's own library, they are optimised at any level."""
    return _compiled(recipe, "helpers", c_sources(HELPERS_FOLDER), "helper", "-O2")


def _narrowed(recipe: _Recipe, sources: Sequence[Path]) -> _Recipe:
    """Without the capabilities that the sources never ask for, so that targets that differ in those share objects."""
    texts = (text for source in sources for text in unit_texts(source).values())
    asked = {f"-D{macro}=1" for text in texts for macro in re.findall(r"CS_HAS_\w+", text)}
    return replace(
        recipe, flags=tuple(each for each in recipe.flags if each in asked or not each.startswith("-DCS_HAS_"))
    )


def _compiled(recipe: _Recipe, key: str, sources: Sequence[Path], prefix: str, *last_flags: str) -> dict[str, bytes]:
    """Object files and stack reports, by name."""
    recipe = _narrowed(recipe, sources)

    def build() -> bytes:
        with TemporaryDirectory() as scratch:
            _compile(recipe, sources, Path(scratch), prefix, *last_flags)
            files = {path.name: base64.b64encode(path.read_bytes()).decode() for path in Path(scratch).iterdir()}
            return json.dumps(files, sort_keys=True).encode()

    packed = FileCache().fetch("builds", digest(key, _recipe_digest(recipe)), build)
    return {name: base64.b64decode(content) for name, content in json.loads(packed).items()}


def _compile(recipe: _Recipe, sources: Sequence[Path], folder: Path, prefix: str, *last_flags: str) -> list[str]:
    def compile_one(index: int) -> str:
        output = f"{prefix}{index}.o"
        paths = ("-I", str(LIBRARY_FOLDER), "-c", str(sources[index].absolute()), "-o", output)
        recipe.compiler.compile(*recipe.flags, *last_flags, *paths, folder=folder, is_c=sources[index].suffix == ".c")
        return output

    return parallel_map(compile_one, range(len(sources)))


def _fresh_objects(recipe: _Recipe, sources: Sequence[Path], folder: Path) -> list[str]:
    return _compile(recipe, sources, folder, "source")


def _cached_objects(recipe: _Recipe, sources: Sequence[Path], folder: Path) -> list[str]:
    """Parts of the library overlap, so each file is compiled once for all of them."""
    units = parallel_map(lambda source: _compiled(recipe, unit_hash(source), [source], "unit"), sources)
    for index, files in enumerate(units):
        for name, content in files.items():
            (folder / f"source{index}{Path(name).suffix}").write_bytes(content)
    return [f"source{index}.o" for index in range(len(sources))]


def _build(
    recipe: _Recipe, sources: Sequence[Path], compile_all: Callable[[_Recipe, Sequence[Path], Path], list[str]]
) -> Image:
    from cyclescout.native.toolchain.elf import read_image

    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        objects = compile_all(recipe, sources, folder)
        if recipe.isa:
            for name, content in _helpers(recipe).items():
                (folder / name).write_bytes(content)
                objects += [name] * name.endswith(".o")
            recipe.compiler.link(recipe.isa, _LINKER_SCRIPT, objects, "image.elf", folder)
        else:
            zig("ld.lld", "--emit-relocs", "-shared", "-Bsymbolic", *objects, "-o", "image.elf", folder=folder)
        image, reported = read_image((folder / "image.elf").read_bytes()), _frame_bytes(folder)
    # GCC reports its clone `step.part.0` as `step.part`.
    frames = {
        name: reported.get(name, reported.get(re.sub(r"(\.\d+)?(#\d+)?$", "", name), 0)) for name in image.by_name
    }
    return replace(image, build=Build(recipe.compiler.version, recipe.flags, frames))


def _frame_bytes(folder: Path) -> dict[str, int]:
    """From the compiler's reports. Static functions of one name all get the largest of their frames."""
    usage = [line.split("\t") for path in folder.glob("*.su") for line in path.read_text().splitlines()]
    return dict(sorted((place.rpartition(":")[2], int(size)) for place, size, _ in usage))
