"""Where a target's numbers come from, how they compare with silicon, and which of them are guesses."""

from typing import Annotated, Literal

from pydantic import Field, StrictBool, StrictFloat, StrictInt

from cyclescout.common.documents import Document, Prose

Percent = Annotated[float, Field(ge=0, le=10**6)]


class SiliconCheck(Document):
    """The simulator's times beside those that others measured on boards. No cost was fitted to them."""

    boards: Prose
    figures: Annotated[int, Field(strict=True, ge=1)]
    median_error_percent: Percent
    worst_error_percent: Percent


class Provenance(Document):
    checked: Literal["rtl", "manual", "published", "illustrative"] = "illustrative"
    source: Prose = ""
    silicon: SiliconCheck | None = None


class PlausibleRange(Document):
    """Of a field whose true value is not known."""

    best: StrictBool | StrictInt | StrictFloat
    worst: StrictBool | StrictInt | StrictFloat
