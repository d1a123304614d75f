"""ML-KEM, as in FIPS 203."""
