"""Traces each candidate natively, and prices the trace with a calibration. `cost.py` has what comes of it."""
