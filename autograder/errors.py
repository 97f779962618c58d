"""The one error that reaches a user."""


class UserError(Exception):
    """Bad usage or input. Its message names the cause and the fix, and the exit status is 2."""
