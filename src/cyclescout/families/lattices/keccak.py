"""The forms of Keccak in `keccak/`: their tables, their axis, and how to call their routines."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from struct import pack

from cyclescout.explorer.spaces.space import Axis, Choice
from cyclescout.macromodels.recipe import Recipe, steady
from cyclescout.native.calls import Argument, Buffer, Call, Record, Run, Symbol
from cyclescout.native.library import ASSEMBLY, Folder

KECCAK = Folder(Path(__file__).with_name("c"), "keccak", (ASSEMBLY,))
SPONGE_BYTES = 208
"""Of `cs_sponge`."""
_STATE_BYTES, _LANE_BYTES = 200, 8
_RATES = (72, 136, 168)


@dataclass(frozen=True)
class Form:
    name: str
    label: str
    layout: str
    """How the state holds a lane."""
    needs: frozenset[str] = frozenset()
    """The capabilities that a target must offer."""

    @property
    def routines(self) -> dict[str, str]:
        return {
            "permute": f"cs_keccak_{self.name}",
            "add": f"cs_keccak_add_{self.layout}",
            "read": f"cs_keccak_read_{self.layout}",
        }

    @cached_property
    def table(self) -> Record:
        return Record("cs_keccak", {field: Symbol(routine) for field, routine in self.routines.items()})


FORMS = {
    form.name: form
    for form in (
        Form("compact", "C, in loops", "plain"),
        Form("lanes", "C, a round unrolled on 64-bit lanes", "plain"),
        Form("interleaved", "C, a round unrolled on interleaved bits", "interleaved"),
        Form("thumb", "Thumb-1 assembly", "interleaved", frozenset(("thumb",))),
        Form("thumb2", "Thumb-2 assembly, in place", "deferred", frozenset(("thumb2",))),
    )
}
KECCAK_AXIS = Axis(
    "keccak",
    "Keccak",
    "SHA-3 and SHAKE take most of the time. With a lane's even and odd bits apart, a 32-bit core rotates whole words.",
    tuple(Choice(form.name, form.label) for form in FORMS.values()),
)


def keccak_recipes(capabilities: frozenset[str]) -> dict[str, Recipe]:
    recipes = {
        "cs_sponge_start": steady(lambda random: (Buffer(SPONGE_BYTES), random.choice(_RATES))),
        "cs_sponge_absorb": Recipe(_stream),
        "cs_sponge_finish": steady(lambda random: (FORMS["lanes"].table, _sponge(random), 0x1F)),
        "cs_sponge_seed": steady(_seed),
        "cs_sponge_squeeze": Recipe(_stream),
    }
    for form in FORMS.values():
        if form.needs <= capabilities:
            permute, *transfers = form.routines.values()
            recipes[permute] = steady(lambda random: (_random_buffer(random, _STATE_BYTES),))
            recipes |= dict.fromkeys(transfers, Recipe(_transfer))
    return recipes


def _random_buffer(random: Random, size_bytes: int) -> Buffer:
    return Buffer(size_bytes, random.randbytes(size_bytes))


def _sponge(random: Random) -> Buffer:
    rate = random.choice(_RATES)
    position = random.randrange(0, rate, random.choice((1, _LANE_BYTES)))
    return Buffer(SPONGE_BYTES, random.randbytes(_STATE_BYTES) + pack("<II", rate, position))


def _seed(random: Random) -> tuple[Argument, ...]:
    return FORMS["lanes"].table, Buffer(SPONGE_BYTES), random.choice(_RATES), _random_buffer(random, 32), 32, 0x1F00


def _stream(routine: str, random: Random) -> Run:
    length = random.choice((1, _LANE_BYTES)) * random.randint(1, 24)
    return Run(Call(routine, (FORMS["lanes"].table, _sponge(random), _random_buffer(random, length), length)))


def _transfer(routine: str, random: Random) -> Run:
    lanes = random.randint(1, max(_RATES) // _LANE_BYTES)
    state, data = _random_buffer(random, _STATE_BYTES), _random_buffer(random, _LANE_BYTES * lanes)
    return Run(Call(routine, (state, 0, data, lanes)))
