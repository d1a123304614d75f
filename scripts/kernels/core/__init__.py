"""Turns straight-line programs on words into assembly. It knows no instruction set and no algorithm."""
