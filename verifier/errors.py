"""The error that users are meant to read."""


class InputError(ValueError):
    """A file or an option cannot be used. The message names the cause; the command prints it and exits with 2."""
