"""The containers and spellings in which keys arrive. `search` tries them in turn."""
