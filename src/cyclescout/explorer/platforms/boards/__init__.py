"""Calibration from real hardware, for cores that cannot be simulated: export a bench, import its log, explore."""
