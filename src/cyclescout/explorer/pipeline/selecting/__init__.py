"""Orders each stage's programs under the user's limits, knowing only their costs."""
