"""The curves' fields and point formulas."""
