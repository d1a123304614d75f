"""The C library under exploration, and all that compiles, times and traces it."""
