"""Schemes side by side: the members of a batch that differ in a signature or a group."""

from dataclasses import dataclass

from cyclescout.app.reports.matrix import BatchResults, Matrix, coordinate_text
from cyclescout.app.reports.tables import Table
from cyclescout.app.storage.batches import BatchMember
from cyclescout.common import units
from cyclescout.explorer.results import Basis, Exploration


@dataclass(frozen=True, slots=True)
class ComparedScheme:
    exploration_id: str
    setting: str
    value: str
    place: str
    """Where else the member differs from the others, such as its target."""
    title: str
    security_bits: int
    is_post_quantum: bool
    sizes: dict[str, int]
    """In bytes."""
    time_ms: float
    """Of all stages."""
    scheme_ms: float
    """Of those that compute the scheme."""
    basis: Basis
    """Of the cycles behind the times."""
    energy_uj: float | None
    ram_bytes: int | None
    code_bytes: int | None
    wire_bytes: int | None
    """Sent and received."""
    wire_ms: float | None
    fits: bool
    broken_limits: tuple[str, ...]
    deployable: bool

    @property
    def label(self) -> str:
        return f"{self.title}, {self.place}" if self.place else self.title

    @property
    def total_ms(self) -> float:
        return self.time_ms + (self.wire_ms or 0)

    @property
    def security(self) -> str:
        return f"{self.security_bits} bits{', post-quantum' if self.is_post_quantum else ''}"

    @property
    def objection(self) -> str:
        return "over limits" if not self.fits else "" if self.deployable else "not deployable"


def compared_schemes(found: BatchResults) -> list[ComparedScheme]:
    """Of the members that have a result, best first. Empty if the batch varies no scheme."""
    matrix, results = Matrix(found.batch), found.results
    setting = next((name for name in matrix.varying if any(name in one.schemes for one in results.values())), None)
    if setting is None:
        return []
    members = (
        member for member in found.batch.members if member.id in results and setting in results[member.id].schemes
    )
    objective = next(iter(results.values())).provenance.options.objective

    def standing(line: ComparedScheme) -> tuple[bool, bool, float, float]:
        least = {"ram": line.ram_bytes, "code": line.code_bytes, "energy": line.energy_uj}.get(objective)
        return not line.fits, not line.deployable, least or 0, line.total_ms

    return sorted((_compared(matrix, member, results[member.id], setting) for member in members), key=standing)


def scheme_table(lines: list[ComparedScheme]) -> Table:
    """Without the columns that are empty."""
    columns: dict[str, list[str]] = {
        lines[0].setting.capitalize(): [line.label for line in lines],
        "Security": [line.security for line in lines],
        ">Time (ms)": [units.decimal(line.time_ms) for line in lines],
        ">Its own (ms)": [units.decimal(line.scheme_ms) for line in lines],
        ">Energy (µJ)": [units.decimal(line.energy_uj) for line in lines],
        ">RAM (bytes)": [units.whole(line.ram_bytes) for line in lines],
        ">Flash (bytes)": [units.whole(line.code_bytes) for line in lines],
        **{
            f">{name.capitalize()} (bytes)": [units.whole(line.sizes.get(name)) for line in lines]
            for name in lines[0].sizes
        },
        ">Wire (bytes)": [units.whole(line.wire_bytes) for line in lines],
        ">Link (ms)": [units.decimal(line.wire_ms) for line in lines],
    }
    filled = {header: cells for header, cells in columns.items() if set(cells) != {units.MISSING}}
    bases = " or ".join(sorted({line.basis for line in lines}))
    return Table(
        f"Which {lines[0].setting}?",
        f"Each with its best code. The time is that of all stages, from {bases} cycles; its own is that of the stages "
        f"that compute the {lines[0].setting}. Security is the level that the scheme's standard states.",
        list(filled),
        list(zip(*filled.values(), strict=True)),
    )


def _compared(matrix: Matrix, member: BatchMember, result: Exploration, setting: str) -> ComparedScheme:
    scheme, footprint = result.schemes[setting], result.footprint
    own_cycles = sum(stage.winner.cycles for stage in result.stages if stage.name in scheme.stages)
    return ComparedScheme(
        exploration_id=member.id,
        setting=setting,
        value=coordinate_text(member.point[setting]),
        place=matrix.place_of({name: value for name, value in member.point.items() if name != setting}),
        title=scheme.title,
        security_bits=scheme.security_bits,
        is_post_quantum=scheme.is_post_quantum,
        sizes=scheme.sizes,
        time_ms=result.milliseconds(result.totals.adaptive),
        scheme_ms=result.milliseconds(own_cycles),
        basis=result.totals_basis,
        energy_uj=result.microjoules(result.totals.adaptive),
        ram_bytes=footprint.needed_ram_bytes,
        code_bytes=footprint.needed_code_bytes,
        wire_bytes=result.wire_bytes.total if result.wire_bytes else None,
        wire_ms=result.wire_ms,
        fits=footprint.fits,
        broken_limits=footprint.broken_limits,
        deployable=all(stage.winner.deployable for stage in result.stages),
    )
