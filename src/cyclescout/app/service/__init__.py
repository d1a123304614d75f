"""What the API, the dashboard and the command line have in common: requests, their checks, and submission.

Like those of `storage`, functions that take a session never commit. Those that take the `Service` do.
"""
