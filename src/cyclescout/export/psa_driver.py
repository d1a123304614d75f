"""A transparent driver for PSA Crypto, put together from the parts that the stages' families bring."""

from collections.abc import Sequence

from cyclescout.export.c_files import rendered_parts
from cyclescout.export.interfaces.interface import Interface
from cyclescout.export.interfaces.psa_offer import PsaOffer
from cyclescout.export.templating import template

_FILES = ("adapters/psa/cyclescout_psa.c.j2", "adapters/psa/cyclescout_psa.h", "adapters/psa/apply_hooks.py")


class PsaDriver:
    def __init__(self, stages: Sequence[Interface]) -> None:
        self._offers: dict[Interface, PsaOffer] = {stage: stage.psa_offer for stage in stages if stage.psa_offer}
        refusals = {stage: _refusal(stage, offer) for stage, offer in self._offers.items()}
        self._refusals = {stage.name: refusal for stage, refusal in refusals.items() if refusal}
        self._served = [stage for stage, refusal in refusals.items() if not refusal]

    def files(self) -> dict[str, str]:
        if not self._served:
            return {}
        parts = rendered_parts(self._served, lambda stage: [f"adapters/psa/{self._offers[stage].part}.c.part"])
        offers = [self._offers[stage] for stage in self._served]
        return {file.exported_path: file.render(parts=parts, offers=offers) for file in map(template, _FILES)}

    def readme_parts(self) -> list[str]:
        if not self._offers:
            return []
        services = {stage.name: self._offers[stage].service for stage in self._served}
        parts = rendered_parts(self._served, lambda stage: [f"readme/psa_{self._offers[stage].part}.md.part"])
        return [template("readme/psa.md.part").render(services=services, refusals=self._refusals, parts=parts)]


def _refusal(stage: Interface, offer: PsaOffer) -> str | None:
    return offer.refusal if stage.row.deployable else "It must not be shipped."
