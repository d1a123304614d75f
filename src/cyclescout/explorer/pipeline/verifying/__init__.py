"""Confirms the leaders' cycles and constant time."""
