"""The base class of the errors that the library raises on purpose, and one that many raise."""

from freeciv_tms._text import printable


class Error(Exception):
    """Something a user can mend. The message names the cause and, where there is one, a remedy."""

    def __str__(self) -> str:
        return printable(super().__str__())  # it may quote a file or a server


class ReadError(Error, ValueError):
    """A save, ruleset or JSON value cannot be read. The message names the place and the cause."""
