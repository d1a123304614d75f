"""One run on the simulator, outside any exploration."""
