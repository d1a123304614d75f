"""The out-of-order timing model's Python half."""
