"""The hooks that every exploration calls. The rest of the family is imported only if a library is named."""

from collections.abc import Iterator

from cyclescout.explorer.options import Options
from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.platforms.platform import Platform
from cyclescout.explorer.results import Alternative


def check(platform: Platform, options: Options) -> None:
    if options.libraries:
        from cyclescout.families.libraries.compiling import gcc_for
        from cyclescout.families.libraries.finding import core_for_libraries, library_named

        for name in options.libraries:
            library_named(name).check()
        gcc_for(core_for_libraries(platform).instruction_set)


def alternatives_to(question: Question) -> Iterator[Alternative]:
    for name in dict.fromkeys(question.options.libraries):
        from cyclescout.families.libraries.finding import library_named
        from cyclescout.families.libraries.tuning import tuned

        yield tuned(library_named(name), question)
