"""Generated bad input for our own readers. `python -m tests.release.fuzzing --help` says how to run more of it."""
