"""Ciphers, hashes, and the records of TLS 1.2."""
