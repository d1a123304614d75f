"""Stored calibrations. Their id is a hash of all that determines them, so one never changes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from cyclescout.app.errors import NotFoundError
from cyclescout.app.storage.database import lock
from cyclescout.app.storage.jobs import is_id
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.paging import Page
from cyclescout.app.storage.tables import CalibrationRow, CalibrationTargetRow
from cyclescout.macromodels.model import Calibration, Macromodel, Sample

_MODELS = Packer(dict[str, Macromodel])
_SAMPLES = Packer(dict[str, tuple[Sample, ...]])


@dataclass(frozen=True)
class CalibrationListing:
    id: str
    created_at: datetime
    target: str
    """The first that it was made for."""
    space: str
    basis: str
    targets: tuple[str, ...]
    """All that have used it, in the order of their names. Those that differ only in name or clock share one."""


def save_calibration(session: Session, *, calibration: Calibration, target: str) -> None:
    lock(session, f"calibration {calibration.id}")
    if session.get(CalibrationRow, calibration.id) is None:
        row = CalibrationRow(
            id=calibration.id,
            created_at=datetime.now(UTC),
            target=target,
            space=calibration.space,
            basis=calibration.basis,
            models=_MODELS.pack(calibration.models),
            samples=_SAMPLES.pack(calibration.samples),
        )
        session.add(row)
        session.flush()
    session.merge(CalibrationTargetRow(calibration_id=calibration.id, target=target))


def has_calibrations(session: Session, *, calibration_ids: Iterable[str], target: str) -> bool:
    """Whether they are all stored, and known to be this target's."""
    return all(session.get(CalibrationTargetRow, (calibration_id, target)) for calibration_id in calibration_ids)


def load_models(session: Session, *, calibration_id: str) -> dict[str, Macromodel]:
    return _MODELS.unpack(_row(session, calibration_id).models)


def load_calibration(session: Session, *, calibration_id: str) -> Calibration:
    row = _row(session, calibration_id)
    measured = row.basis == "measured"
    models, samples = _MODELS.unpack(row.models), _SAMPLES.unpack(row.samples)
    return Calibration(row.id, row.space, "measured" if measured else "simulated", models, samples)


def load_calibration_listing(session: Session, *, calibration_id: str) -> CalibrationListing:
    return _listings(session, [_row(session, calibration_id)])[0]


def list_calibrations(session: Session, *, limit: int, offset: int = 0) -> Page[CalibrationListing]:
    """Newest first."""
    rows = session.scalars(
        select(CalibrationRow).order_by(CalibrationRow.created_at.desc()).limit(limit).offset(offset)
    )
    items = _listings(session, rows.all())
    return Page(items, session.execute(select(func.count(CalibrationRow.id))).scalar_one(), limit, offset)


def _listings(session: Session, rows: Sequence[CalibrationRow]) -> list[CalibrationListing]:
    users: dict[str, list[str]] = {row.id: [] for row in rows}
    for use in session.scalars(select(CalibrationTargetRow).where(CalibrationTargetRow.calibration_id.in_(users))):
        users[use.calibration_id].append(use.target)
    return [
        CalibrationListing(row.id, row.created_at, row.target, row.space, row.basis, tuple(sorted(users[row.id])))
        for row in rows
    ]


def _row(session: Session, calibration_id: str) -> CalibrationRow:
    row = session.get(CalibrationRow, calibration_id) if is_id(calibration_id) else None
    if row is None:
        raise NotFoundError(f"No calibration has the id {calibration_id[:80]!r}.")
    return row
