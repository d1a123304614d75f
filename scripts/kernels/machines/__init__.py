"""The back ends: what each instruction set offers, and what it costs."""
