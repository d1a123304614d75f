"""Turns the ordered programs into a result."""
