"""TLS 1.3's key schedule and records: their suites, their tables, their oracle and their stimuli."""
