"""What the API, the dashboard and the command line have in common: requests, their checks, and submission.

Like those of `storage`, the functions here take a session and never commit.
"""
