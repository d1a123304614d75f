"""Hash-based signatures: LMS and HSS (RFC 8554)."""
