"""Elliptic curves: X25519, Ed25519, P-256 and P-384."""
