"""Arithmetic on numbers of several words, for any back end."""
