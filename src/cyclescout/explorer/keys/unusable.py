"""The one error of the readers of formats."""


class UnusableError(Exception):
    """Why an object cannot be used, and what to bring instead. `private` marks a lone private key."""

    def __init__(self, reason: str, *, private: bool = False) -> None:
        super().__init__(reason)
        self.private = private
