"""What ciphers and hashes add to a result."""

from cyclescout.families.ciphers.results.lengths import completed

__all__ = ["completed"]
