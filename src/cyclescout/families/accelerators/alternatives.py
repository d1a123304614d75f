"""A chip's public-key unit as an alternative to software."""

from collections.abc import Iterator

from cyclescout.explorer.pipeline.alternatives import Question
from cyclescout.explorer.results import Alternative


def alternatives_to(question: Question) -> Iterator[Alternative]:
    if (core := question.platform.core) and core.accelerator:
        # It imports other families, which most explorations can spare.
        from cyclescout.families.accelerators.declared import declared_alternative

        if found := declared_alternative(core.accelerator, question):
            yield found
