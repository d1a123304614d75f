"""Cyclescout finds the fastest way to compute TLS's cryptography on a small processor."""
