"""The one base class of the errors that the library raises on purpose."""


class Error(Exception):
    """Something a user can mend. The message names the cause and, where there is one, a remedy."""
