"""The transforms and products of ML-KEM and ML-DSA, from FIPS 203 and 204."""
