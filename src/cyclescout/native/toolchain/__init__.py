"""Compiling C for targets and for this computer with the bundled clang."""
