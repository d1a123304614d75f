"""A real board as a meter: runs leave as a portable C bench, and their cycles come back in its log."""
