"""Images of C or assembly that is not the library's."""

from cyclescout.common.parallel import parallel_map
from cyclescout.native.library import NO_SOURCES
from cyclescout.native.toolchain.firmware import link_objects
from cyclescout.native.toolchain.recipe import Recipe


def build_image(target, sources, extra_flags=(), beside=NO_SOURCES):
    """Nothing is cached. The sources may include the headers of `beside`."""
    recipe = Recipe.of(target, extra_flags)
    return link_objects(recipe, parallel_map(lambda source: recipe.compile(source, beside.include_folders), sources))
