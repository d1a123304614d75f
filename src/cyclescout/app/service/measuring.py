"""A request to time a function of the sender's program."""

from hashlib import sha256
from typing import Annotated

from pydantic import AfterValidator, Field, computed_field
from sqlalchemy.orm import Session

from cyclescout.app.errors import FieldError, blaming
from cyclescout.app.limits import MAX_PROGRAM_BYTES, MAX_PROGRAM_CYCLES
from cyclescout.app.service.checks import simulated_target
from cyclescout.app.service.references import resolve_target
from cyclescout.app.service.requests import OwnName, Reference
from cyclescout.app.storage.specs import MeasurementSpec
from cyclescout.common.documents import Document, Name
from cyclescout.common.quantities import CYCLES
from cyclescout.explorer.single_runs.measured import DEFAULT_MAX_CYCLES, TimedCall
from cyclescout.explorer.single_runs.measurement import MAX_ARGUMENTS

UNNAMED_FILE = "program.elf"


def _one_word(text: str) -> str:
    if len(text.split()) != 1 or not text.strip().isprintable():
        raise ValueError("expected one number or name")
    return text.strip()


_Word = Annotated[str, Field(max_length=1000), AfterValidator(_one_word)]


class MeasurementRequest(Document, hide_input_in_errors=True):
    elf: bytes = Field(exclude=True, repr=False)
    target: Reference
    function: _Word
    arg: Annotated[tuple[_Word, ...], Field(max_length=MAX_ARGUMENTS)] = ()
    setup: Annotated[tuple[_Word, ...], Field(max_length=16)] = ()
    expect: _Word | None = None
    max_cycles: Annotated[int, Field(ge=1, le=MAX_PROGRAM_CYCLES), CYCLES] = DEFAULT_MAX_CYCLES
    file_name: Name = UNNAMED_FILE
    name: OwnName = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sha256(self) -> str:
        """It stands for the program where two requests are compared."""
        return sha256(self.elf).hexdigest()


def plan_measurement(session: Session, *, request: MeasurementRequest) -> MeasurementSpec:
    """The file is parsed only in the job's own process, which can be stopped."""
    if len(request.elf) > MAX_PROGRAM_BYTES:
        advice = "`strip --strip-debug` makes it smaller, and keeps its symbols."
        raise FieldError("elf", f"The file is larger than the limit of {MAX_PROGRAM_BYTES:,} bytes. {advice}")
    if not request.elf.startswith(b"\x7fELF"):
        raise FieldError("elf", "That is not an ELF file. Give the linker's output, not a .bin, a .hex or an archive.")
    with blaming("target"):
        target = simulated_target(resolve_target(session, given=request.target))
    call = TimedCall(request.function, request.arg, request.setup, request.max_cycles, request.expect)
    return MeasurementSpec(target=target, call=call, file_name=request.file_name, elf=request.elf)
