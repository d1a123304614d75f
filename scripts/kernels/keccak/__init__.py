"""Keccak's permutation, from FIPS 202."""
