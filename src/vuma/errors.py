"""The one exception that vuma raises for a user's mistake."""


class InputError(ValueError):
    """A bad argument, file or setting. Its message is complete without a traceback."""
