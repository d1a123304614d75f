"""Measures the figures that the docs quote. Each module with a `measure` function is one benchmark."""
