"""Chips' public-key units, known by the figures that their target files declare."""
