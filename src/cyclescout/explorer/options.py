"""What a user may choose about one exploration, besides its workload and target."""

from typing import Annotated, Literal

from pydantic import Field

from cyclescout.common.documents import Document
from cyclescout.explorer.spaces.space import AxisChoices

MAX_SEED = (1 << 53) - 1
"""JSON's numbers are exact up to here."""


class Options(Document):
    seed: Annotated[int, Field(strict=True, ge=0, le=MAX_SEED, description="Chooses the keys and the data.")] = 1
    bits: Annotated[
        Annotated[int, Field(strict=True, ge=1)] | None, Field(description="The key size, in place of the workload's.")
    ] = None
    verify: Annotated[
        Annotated[int, Field(strict=True, ge=0, le=100_000)] | Literal["all"],
        Field(description="How many of each stage's best programs to simulate."),
    ] = 3
    exact: Annotated[bool, Field(strict=True, description="Trace every call instead of sampling kernels.")] = False
    axes: Annotated[
        AxisChoices, Field(description="For some axes, the values to explore in place of the workload's.")
    ] = {}  # noqa: RUF012 - pydantic copies it
