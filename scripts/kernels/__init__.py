"""The generator of assembly kernels. docs/architecture.md describes it."""
