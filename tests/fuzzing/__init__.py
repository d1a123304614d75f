"""Generated bad input for our own readers. `python -m tests.fuzzing --help` says how to run more of it."""
