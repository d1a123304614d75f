"""ML-DSA, as in FIPS 204."""
