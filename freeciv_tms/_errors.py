"""The base class of the errors that the library raises on purpose, and one that many raise."""


class Error(Exception):
    """Something a user can mend. The message names the cause and, where there is one, a remedy."""


class ReadError(Error, ValueError):
    """A save, ruleset or JSON value cannot be read. The message names the place and the cause."""
