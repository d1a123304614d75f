"""Settings, storage and the command line."""
