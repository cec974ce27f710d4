"""The failure that a user can fix. The command line prints it without a traceback."""


class UserError(Exception):
    """A failure whose message names the cause and the remedy."""
