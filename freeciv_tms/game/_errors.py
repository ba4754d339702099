"""What can go wrong in reading a game and asking about it."""

from freeciv_tms._errors import Error


class ReadError(Error, ValueError):
    """A save, ruleset or description cannot be read. The message names the file and the cause."""


class NotFound(Error, LookupError):
    """No player, city or other thing goes by the name asked for."""
