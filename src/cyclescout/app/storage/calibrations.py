"""Stored calibrations. Their id is a hash of all that determines them, so one never changes."""

from datetime import UTC, datetime

from sqlalchemy.orm import Session

from cyclescout.app.storage.database import NotFoundError
from cyclescout.app.storage.packing import Packer
from cyclescout.app.storage.tables import CalibrationRow
from cyclescout.macromodels.model import Calibration, Macromodel, Sample

_MODELS = Packer(dict[str, Macromodel])
_SAMPLES = Packer(dict[str, tuple[Sample, ...]])


def save_calibration(session: Session, *, calibration: Calibration, target: str) -> None:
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


def load_models(session: Session, *, calibration_id: str) -> dict[str, Macromodel]:
    return _MODELS.unpack(_row(session, calibration_id).models)


def load_calibration(session: Session, *, calibration_id: str) -> Calibration:
    row = _row(session, calibration_id)
    measured = row.basis == "measured"
    models, samples = _MODELS.unpack(row.models), _SAMPLES.unpack(row.samples)
    return Calibration(row.id, row.space, "measured" if measured else "simulated", models, samples)


def _row(session: Session, calibration_id: str) -> CalibrationRow:
    row = session.get(CalibrationRow, calibration_id)
    if row is None:
        raise NotFoundError(f"No calibration has the id {calibration_id[:80]!r}.")
    return row
