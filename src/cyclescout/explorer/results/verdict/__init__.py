"""What a result says to a person. Every output prints these sentences, and writes none of its own about the whole.

It rests on the stored summary alone, so a result has it whatever has become of its workload's code.
"""

from cyclescout.explorer.results import Exploration, Verdict
from cyclescout.explorer.results.verdict.alternatives import answers_of_alternatives, caveats_of_alternatives
from cyclescout.explorer.results.verdict.answer import answer_of, headline_of, recommended_stages
from cyclescout.explorer.results.verdict.caveats import caveats_of
from cyclescout.explorer.results.verdict.question import question_of
from cyclescout.explorer.results.verdict.trust import trust_in


def verdict_of(result: Exploration) -> Verdict:
    stages = recommended_stages(result)
    is_deployable = all(stage.winner.deployable for stage in stages)
    return Verdict(
        standing="over-limits" if not result.footprint.fits else "deployable" if is_deployable else "not-deployable",
        headline=headline_of(result, is_deployable=is_deployable),
        answer=(*answer_of(result), *answers_of_alternatives(result)),
        asked=question_of(result),
        caveats=(*caveats_of(result, stages), *caveats_of_alternatives(result)),
        trust=trust_in(result, stages),
    )
